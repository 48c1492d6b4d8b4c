#include "app/fold/folding.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/search/emission_clock.hpp"

namespace pulsegrid {
namespace {

/// Calls visit(stretch, phase in [0, 1), sample) for every sample.
template <typename Visit>
void for_each_phase(const SampledSignal& signal, const Ephemeris& ephemeris, std::size_t stretches,
                    Visit visit) {
  // An orbit bends the phase by far under a thousandth of a turn in this time, so a line serves in between.
  constexpr double straight_s = 0.02;
  const auto run = std::max<std::size_t>(1, static_cast<std::size_t>(straight_s / signal.sample_time_s));
  EmissionClock clock(ephemeris.orbit);
  const auto turns_at = [&](std::size_t i) {
    return ephemeris.frequency_hz * clock.emission_s(static_cast<double>(i) * signal.sample_time_s);
  };
  const std::size_t count = signal.samples.size();
  for (std::size_t stretch = 0; stretch < stretches; ++stretch) {
    const std::size_t end = count * (stretch + 1) / stretches;
    for (std::size_t first = count * stretch / stretches; first < end; first += run) {
      const std::size_t length = std::min(run, end - first);
      const double start = turns_at(first);
      const double step = (turns_at(first + length) - start) / static_cast<double>(length);
      for (std::size_t i = 0; i < length; ++i) {
        const double turns = start + step * static_cast<double>(i);
        visit(stretch, turns - std::floor(turns), signal.samples[first + i]);
      }
    }
  }
}

std::size_t bin_of(double phase, std::size_t bins) {
  return std::min(bins - 1, static_cast<std::size_t>(phase * static_cast<double>(bins)));
}

}  // namespace

double observed_frequency_hz(const Ephemeris& ephemeris, double duration_s) {
  return ephemeris.frequency_hz * EmissionClock(ephemeris.orbit).emission_s(duration_s) / duration_s;
}

Fold fold(const SampledSignal& signal, const Ephemeris& ephemeris, std::size_t stretches, std::size_t bins) {
  Fold result{stretches, bins, std::vector<double>(stretches * bins), std::vector<double>(bins)};
  std::vector<double> counts(stretches * bins);
  double squares = 0;
  for_each_phase(signal, ephemeris, stretches, [&](std::size_t stretch, double phase, double sample) {
    const std::size_t cell = stretch * bins + bin_of(phase, bins);
    result.cells[cell] += sample;
    ++counts[cell];
    squares += sample * sample;
  });
  const double variance = squares / static_cast<double>(signal.samples.size());
  const auto in_sigmas = [&](double sum, double count) {
    return count > 0 ? sum / std::sqrt(count * variance) : 0;
  };
  for (std::size_t bin = 0; bin < bins; ++bin) {
    double sum = 0;
    double count = 0;
    for (std::size_t cell = bin; cell < counts.size(); cell += bins) {
      sum += result.cells[cell];
      count += counts[cell];
      result.cells[cell] = in_sigmas(result.cells[cell], counts[cell]);
    }
    result.profile[bin] = in_sigmas(sum, count);
  }
  return result;
}

std::vector<std::complex<double>> harmonic_amplitudes(const SampledSignal& signal, const Ephemeris& ephemeris,
                                                      std::size_t stretches, std::size_t harmonics) {
  // Binning costs the 16th harmonic 0.1% of its power.
  constexpr std::size_t bins = 1024;
  std::vector<double> sums(stretches * bins);
  for_each_phase(signal, ephemeris, stretches, [&](std::size_t stretch, double phase, double sample) {
    sums[stretch * bins + bin_of(phase, bins)] += sample;
  });
  std::vector<std::complex<double>> roots(bins);
  for (std::size_t bin = 0; bin < bins; ++bin) {
    roots[bin] = std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(bin) / bins);
  }
  std::vector<std::complex<double>> amplitudes(stretches * harmonics);
  for (std::size_t i = 0; i < amplitudes.size(); ++i) {
    for (std::size_t bin = 0; bin < bins; ++bin) {
      amplitudes[i] += sums[i / harmonics * bins + bin] * roots[bin * (i % harmonics + 1) % bins];
    }
  }
  return amplitudes;
}

}  // namespace pulsegrid
