#pragma once

#include <complex>
#include <cstddef>
#include <span>
#include <vector>

#include "common/search/orbit.hpp"

namespace pulsegrid {

/// A pulsar's spin, and the orbit that it is seen through.
struct Ephemeris {
  double frequency_hz = 0;
  Orbit orbit = no_orbit;
};

struct SampledSignal {
  std::span<const float> samples;
  double sample_time_s = 0;

  [[nodiscard]] double duration_s() const { return static_cast<double>(samples.size()) * sample_time_s; }
};

/// The samples sorted by stretch of time and by phase of the spin.
struct Fold {
  std::size_t stretches = 0;
  std::size_t bins = 0;
  std::vector<double> cells;    ///< By stretch, then bin; in standard deviations of noise.
  std::vector<double> profile;  ///< Over all time, likewise.
};

/// The mean frequency that the telescope sees.
double observed_frequency_hz(const Ephemeris& ephemeris, double duration_s);

Fold fold(const SampledSignal& signal, const Ephemeris& ephemeris, std::size_t stretches, std::size_t bins);

/// The Fourier amplitudes of the first harmonics in each stretch of time, by stretch and then harmonic. Those
/// of one harmonic add up to the whole signal's.
std::vector<std::complex<double>> harmonic_amplitudes(const SampledSignal& signal, const Ephemeris& ephemeris,
                                                      std::size_t stretches, std::size_t harmonics);

}  // namespace pulsegrid
