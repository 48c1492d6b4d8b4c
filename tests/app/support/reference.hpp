#pragma once

// The search as it is defined, slowly, with none of the product's code. All is in double precision but the
// choice of samples, which is defined in float32.

#include <span>
#include <vector>

#include "tests/app/support/trial.hpp"

namespace pulsegrid::test::reference {

std::size_t transform_length(std::size_t wanted);

double median(std::span<const double> values);

/// The chance that the sum of so many unit exponentials exceeds `sum`.
double tail_chance(double sum, int harmonics);

/// The input sample that each demodulated sample is taken from.
std::vector<std::size_t> source_indices(const Orbit& orbit, double sample_time_s, std::size_t samples);

std::vector<ResultRow> search(const Trial& trial);

/// The power at one frequency after nearest-sample demodulation with true sines, where white noise of
/// variance 1 averages 1.
double exact_power(const Trial& trial, const Orbit& orbit, double frequency_hz);

}  // namespace pulsegrid::test::reference
