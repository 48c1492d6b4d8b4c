#include "app/search/simulation.hpp"

#include <gsl/gsl_randist.h>

#include <cmath>
#include <numbers>
#include <utility>

#include "app/search/random.hpp"

namespace pulsegrid {
namespace {

constexpr double two_pi = 2 * std::numbers::pi;

/// Tells when the light that arrives at each time left the pulsar, with the first sample at time 0 for both:
/// arrival = emission - radius * (sin(rate * emission + phase) - sin(phase)).
class EmissionClock {
 public:
  explicit EmissionClock(const Orbit& orbit)
      : rate_(two_pi / orbit.period_s), radius_s_(orbit.radius_lt_s), phase_rad_(orbit.phase_rad) {}

  /// Times must come in order, as each is solved from the one before by Newton's method.
  double emission_s(double arrival_s) {
    for (int attempt = 0; attempt < 100; ++attempt) {
      const double angle = rate_ * (arrival_s + lead_s_) + phase_rad_;
      const double miss_s = radius_s_ * std::sin(angle) - start_lead_s_ - lead_s_;
      const double step_s = miss_s / std::max(0.5, 1 - radius_s_ * rate_ * std::cos(angle));
      lead_s_ += step_s;
      if (std::abs(step_s) < 1e-6) break;
    }
    return arrival_s + lead_s_;
  }

 private:
  double rate_;
  double radius_s_;
  double phase_rad_;
  double start_lead_s_ = radius_s_ * std::sin(phase_rad_);
  double lead_s_ = 0;
};

/// The amplitudes of the pulse's harmonics, as far as they matter and the sampling can hold them.
std::vector<double> harmonic_amplitudes(const Simulation& simulation) {
  const SimulatedPulsar& pulsar = simulation.pulsar;
  const double spread_rad = two_pi * pulsar.width / std::sqrt(8 * std::numbers::ln2);
  const double fundamental = 2 * std::sqrt(pulsar.power / simulation.samples);
  std::vector<double> amplitudes;
  for (double harmonic = 1; harmonic * pulsar.frequency_hz * simulation.sample_time_s < 0.5; ++harmonic) {
    const double relative = std::exp(-0.5 * spread_rad * spread_rad * (harmonic * harmonic - 1));
    if (relative < 1e-4) break;
    amplitudes.push_back(fundamental * relative);
  }
  return amplitudes;
}

}  // namespace

std::vector<float> simulate_series(const Simulation& simulation) {
  const Random random = make_random(simulation.seed);
  const auto amplitudes = harmonic_amplitudes(simulation);
  EmissionClock clock(simulation.pulsar.orbit);
  std::vector<float> samples(simulation.samples);
  for (std::uint32_t i = 0; i < simulation.samples; ++i) {
    const double turns = simulation.pulsar.frequency_hz * clock.emission_s(i * simulation.sample_time_s);
    const double first = std::cos(two_pi * (turns - std::floor(turns)));
    double value = gsl_ran_gaussian_ziggurat(random.get(), 1);
    double previous = 1;
    double cosine = first;
    for (const double amplitude : amplitudes) {
      value += amplitude * cosine;
      previous = std::exchange(cosine, 2 * first * cosine - previous);
    }
    samples[i] = static_cast<float>(value);
  }
  return samples;
}

std::vector<Orbit> simulate_bank(const Simulation& simulation, std::size_t count) {
  const Random random = make_random(~simulation.seed);
  const auto between = [&](double low, double high) {
    return static_cast<float>(gsl_ran_flat(random.get(), low, high));
  };
  const Orbit& truth = simulation.pulsar.orbit;
  std::vector<Orbit> bank(count);
  for (Orbit& orbit : bank) {
    orbit = {truth.period_s * between(1, 3), truth.radius_lt_s * between(0, 1), between(0, two_pi)};
  }
  bank[count / 2] = truth;
  return bank;
}

}  // namespace pulsegrid
