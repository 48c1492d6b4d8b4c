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

float table_sine(float angle, float cubic_weight) {
  const float turns = (1 / table_two_pi) * angle;
  const float turn = turns - std::floor(turns);
  const float node = std::floor(turn * table_steps + 0.5F);
  const float d = table_two_pi * (turn - node / table_steps);
  const float q = d * (0.5F * d);
  const float sine = sine_table().sine[static_cast<std::size_t>(node)];
  const float cosine = sine_table().cosine[static_cast<std::size_t>(node)];
  return sine + (d - d * q * cubic_weight) * cosine - q * sine;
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
  const auto index = static_cast<float>(i);
  const float angle =
      demodulation.angular_rate * (index * demodulation.sample_time_s) + demodulation.phase_rad;
  const float sine = table_sine(angle, demodulation.cubic_weight);
  const float delay =
      demodulation.radius_lt_s * sine * demodulation.sample_rate_hz - demodulation.start_delay;
  return i < first_wide_sample ? double{index - delay} : i - double{std::nearbyint(delay)};
}

}  // namespace pulsegrid
