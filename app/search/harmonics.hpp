#pragma once

// Harmonic sums. Level n sums 2^n harmonics. Sums are indexed by i, the bin of their highest harmonic.

#include <array>
#include <cstdint>

namespace pulsegrid {

inline constexpr int level_count = 5;

template <typename T>
using PerLevel = std::array<T, level_count>;

constexpr int harmonics_at(int level) { return 1 << level; }

/// How many harmonics a level adds to the level below.
constexpr int new_harmonics_at(int level) { return (harmonics_at(level) + 1) / 2; }

/// The n-th of those, in sixteenths of i.
constexpr int new_harmonic(int level, int n) { return (2 * n + 1) * (16 >> level); }

constexpr std::uint32_t harmonic_bin(std::uint32_t i, int sixteenths) {
  return (i * static_cast<std::uint32_t>(sixteenths) + 8) >> 4;
}

constexpr std::uint32_t fundamental_bin(std::uint32_t i, int level) { return harmonic_bin(i, 16 >> level); }

/// For each level, the sum that noise exceeds with probability `false_alarm` somewhere in a spectrum.
/// A float32 sum counts if it is greater than this.
PerLevel<float> noise_thresholds(double false_alarm, std::uint32_t bins);

/// -log10 of the chance that noise gives such a sum, up to max_score.
double significance(double sum, int level);

}  // namespace pulsegrid
