#include "app/search/demodulation.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace pulsegrid {
namespace {

constexpr float wide_orbit_samples = 8192;

/// g++ 12 can drop the rounding from a conversion to float and back when it vectorises two of them.
float rounded(double value) {
  const volatile auto result = static_cast<float>(value);
  return result;
}

struct Delay {
  float angle;
  int node;
  float samples;
};

Delay delay_at(const Demodulation& orbit, std::int32_t i) {
  const float angle = orbit.angular_rate * (static_cast<float>(i) * orbit.sample_time_s) + orbit.phase_rad;
  const float turns = (1 / table_two_pi) * angle;
  const float turn = turns - std::floor(turns);
  const auto node = static_cast<int>(turn * table_steps + 0.5F);  // NOLINT(bugprone-incorrect-roundings)
  const float d = table_two_pi * (turn - static_cast<float>(node) / table_steps);
  const float q = d * (0.5F * d);
  const float table_sine = sine_table().sine[node];
  const float sine =
      table_sine + (d - d * q * orbit.cubic_weight) * sine_table().cosine[node] - q * table_sine;
  return {angle, node, orbit.radius_lt_s * sine * orbit.sample_rate_hz - orbit.start_delay};
}

double position_with(std::int32_t i, float delay) {
  return i < first_wide_sample ? double{static_cast<float>(i) - delay} : i - double{std::nearbyint(delay)};
}

/// The largest i with a position before the last sample. Walking back one sample at a time would take
/// longer than a GPU needs for the template, so this skips the samples that provably lie too late.
std::int32_t demodulated_length(const Demodulation& demodulation, std::uint32_t samples) {
  const double last = samples - 1.0;
  const double amplitude = double{demodulation.radius_lt_s} * demodulation.sample_rate_hz;
  const double steepest = 1 + double{demodulation.radius_lt_s} * demodulation.angular_rate;
  const double widest_angle =
      last * demodulation.sample_time_s * demodulation.angular_rate + std::abs(demodulation.phase_rad);
  // Twice the most that the table and float32 rounding can move a position off the smooth curve.
  const double jitter = 2 * (1 + amplitude * (3e-5 + 5e-7 * widest_angle));

  auto i = static_cast<std::int32_t>(last);
  while (i > 0) {
    const double excess = source_position(demodulation, i) - last;
    if (excess < 0) break;
    i -= static_cast<std::int32_t>(std::clamp<double>((excess - jitter) / (1.001 * steepest), 1, i));
  }
  return i;
}

}  // namespace

const SineTable& sine_table() {
  static const SineTable table = [] {
    const auto six_decimals = [](double value) {
      return rounded(std::nearbyint(rounded(value) * 1e6) / 1e6);
    };
    SineTable made{};
    for (int node = 0; node <= table_steps; ++node) {
      const double angle = table_two_pi * static_cast<float>(node) / table_steps;
      made.sine[node] = six_decimals(std::sin(angle));
      made.cosine[node] = six_decimals(std::cos(angle));
    }
    return made;
  }();
  return table;
}

Demodulation make_demodulation(const Orbit& orbit, double sample_time_s, std::uint32_t samples) {
  const float step_s = rounded(sample_time_s);
  const float rate_hz = rounded(1.0 / step_s);
  Demodulation demodulation{
      .sample_time_s = step_s,
      .sample_rate_hz = rate_hz,
      .angular_rate = rounded(2 * std::numbers::pi / orbit.period_s),
      .phase_rad = orbit.phase_rad,
      .radius_lt_s = orbit.radius_lt_s,
      .start_delay = orbit.radius_lt_s * rounded(std::sin(double{orbit.phase_rad})) * rate_hz,
      .cubic_weight = orbit.radius_lt_s * rate_hz > wide_orbit_samples ? 1.0F / 3 : 0.0F};
  demodulation.length = demodulated_length(demodulation, samples);
  return demodulation;
}

double source_position(const Demodulation& demodulation, std::int32_t i) {
  return position_with(i, delay_at(demodulation, i).samples);
}

std::optional<std::int32_t> steady_source(const Demodulation& demodulation, std::int32_t first,
                                          std::int32_t last) {
  // Around one node the sine is a smooth curve in an angle that never falls. So each delay lies between
  // those at the ends, give or take the curve's bulge and a few roundings.
  const Delay start = delay_at(demodulation, first);
  const Delay end = delay_at(demodulation, last);
  const float sweep = end.angle - start.angle + 1e-6F * (1 + std::abs(end.angle));
  if (start.node != end.node || sweep > 1) return std::nullopt;
  const float slack =
      1e-6F + demodulation.radius_lt_s * demodulation.sample_rate_hz * (2e-6F + sweep * sweep / 4);

  // How finely a position is rounded changes along the series, so both ends are tried with both extremes.
  const auto offset = [](std::int32_t i, float delay) {
    return std::floor(position_with(i, delay) + 0.5) - i;
  };
  const double steady = offset(first, start.samples);
  for (const float delay :
       {std::min(start.samples, end.samples) - slack, std::max(start.samples, end.samples) + slack}) {
    if (offset(first, delay) != steady || offset(last, delay) != steady) return std::nullopt;
  }
  const bool skips_indices =
      first < first_wide_sample && last + std::max(0.0, steady) + 1 >= first_wide_sample;
  if (skips_indices || std::abs(steady) > max_delay_samples) return std::nullopt;
  return first + static_cast<std::int32_t>(steady);
}

}  // namespace pulsegrid
