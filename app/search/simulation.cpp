#include "app/search/simulation.hpp"

#include <gsl/gsl_randist.h>

#include <cmath>
#include <numbers>
#include <utility>

#include "app/search/emission_clock.hpp"
#include "app/search/random.hpp"

namespace pulsegrid {
namespace {

constexpr double two_pi = 2 * std::numbers::pi;

/// The amplitudes of the pulse's harmonics, as far as they matter and the sampling can hold them.
std::vector<double> harmonic_amplitudes(const SimulatedPulsar& pulsar, double fundamental,
                                        double sample_time_s) {
  const double spread_rad = two_pi * pulsar.width / std::sqrt(8 * std::numbers::ln2);
  std::vector<double> amplitudes;
  for (double harmonic = 1; harmonic * pulsar.frequency_hz * sample_time_s < 0.5; ++harmonic) {
    const double relative = std::exp(-0.5 * spread_rad * spread_rad * (harmonic * harmonic - 1));
    if (relative < 1e-4) break;
    amplitudes.push_back(fundamental * relative);
  }
  return amplitudes;
}

}  // namespace

void inject_pulsar(std::span<float> samples, double sample_time_s, const SimulatedPulsar& pulsar,
                   double noise_variance) {
  const auto count = static_cast<double>(samples.size());
  const auto amplitudes =
      harmonic_amplitudes(pulsar, 2 * std::sqrt(pulsar.power * noise_variance / count), sample_time_s);
  EmissionClock clock(pulsar.orbit);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double turns = pulsar.frequency_hz * clock.emission_s(static_cast<double>(i) * sample_time_s);
    const double first = std::cos(two_pi * (turns - std::floor(turns)));
    double value = samples[i];
    double previous = 1;
    double cosine = first;
    for (const double amplitude : amplitudes) {
      value += amplitude * cosine;
      previous = std::exchange(cosine, 2 * first * cosine - previous);
    }
    samples[i] = static_cast<float>(value);
  }
}

std::vector<float> simulate_series(const Simulation& simulation) {
  const Random random = make_random(simulation.seed);
  std::vector<float> samples(simulation.samples);
  for (float& sample : samples) sample = static_cast<float>(gsl_ran_gaussian_ziggurat(random.get(), 1));
  inject_pulsar(samples, simulation.sample_time_s, simulation.pulsar, 1);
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
