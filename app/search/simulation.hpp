#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/search/orbit.hpp"

namespace pulsegrid {

struct SimulatedPulsar {
  double frequency_hz = 123.451;
  Orbit orbit{.period_s = 600, .radius_lt_s = 0.125, .phase_rad = 1};
  double power = 100;  ///< Expected in the fundamental, where noise averages 1.
  double width = 0.2;  ///< Of the Gaussian pulse at half its height, in turns.
};

struct Simulation {
  std::uint32_t samples = 1U << 18;
  double sample_time_s = 500e-6;
  std::uint32_t seed = 1;
  SimulatedPulsar pulsar;
};

/// Adds the pulsar, timed from its orbit in double precision. Its power is relative to white noise of this
/// variance.
void inject_pulsar(std::span<float> samples, double sample_time_s, const SimulatedPulsar& pulsar,
                   double noise_variance);

/// Gaussian noise of variance 1 and the pulsar.
std::vector<float> simulate_series(const Simulation& simulation);

/// `count` random orbits like the pulsar's, with the true one among them.
std::vector<Orbit> simulate_bank(const Simulation& simulation, std::size_t count);

}  // namespace pulsegrid
