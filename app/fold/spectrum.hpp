#pragma once

#include <vector>

#include "app/fold/folding.hpp"

namespace pulsegrid {

struct Spectrum {
  double bin_hz = 0;
  std::vector<float> powers;  ///< |X|^2
};

/// Of the signal with an orbit taken out, padded by at least `padding`.
Spectrum power_spectrum(const SampledSignal& signal, const Orbit& orbit, double padding);

/// The variance of the white noise that would be as strong as the signal's noise is near this frequency.
double noise_variance_near(const SampledSignal& signal, double frequency_hz);

}  // namespace pulsegrid
