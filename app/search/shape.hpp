#pragma once

#include <cstdint>

#include "common/search/search_settings.hpp"

namespace pulsegrid {

inline constexpr std::uint32_t min_samples = 256;
inline constexpr std::uint32_t max_samples = 1U << 26;
inline constexpr std::uint32_t max_padded_length = 1U << 28;

/// The sizes of one search. Series of the same shape share all of a backend's set-up.
struct Shape {
  std::uint32_t samples = 0;
  std::uint32_t padded = 0;           ///< The length of the transform.
  std::uint32_t window = 0;           ///< Of the running median, in bins.
  std::uint32_t fundamental_end = 0;  ///< Spin frequencies lie in the bins [half_window(), fundamental_end).
  std::uint32_t harmonic_end = 0;     ///< Their harmonics lie below this bin.

  [[nodiscard]] std::uint32_t bins() const { return padded / 2 + 1; }
  [[nodiscard]] std::uint32_t half_window() const { return (window + 1) / 2; }
  [[nodiscard]] bool has_bins_to_search() const { return fundamental_end > half_window(); }

  bool operator==(const Shape&) const = default;
};

/// The least even length from `wanted` on with no prime factor above 7.
std::uint64_t transform_length(std::uint64_t wanted);

/// A search beyond the limits above, or with a window wider than its spectrum, is bad input.
Shape make_shape(std::uint64_t samples, double sample_time_s, const SearchSettings& settings);

}  // namespace pulsegrid
