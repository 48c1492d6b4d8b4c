#pragma once

// The vectorised loops of masking and dedispersion. Every processor gets the same results from them.

#include <cstddef>
#include <cstdint>
#include <span>

namespace pulsegrid::rows {

inline constexpr std::size_t square = 16;            ///< Rows of levels are padded to a multiple of this.
inline constexpr std::size_t sum_granule = 128;      ///< The lengths of sums are multiples of this.
inline constexpr std::size_t max_short_terms = 256;  ///< So many levels always fit 16 bits.

/// levels = values * gains + offsets, rounded and limited to ±127; 0 for a value that is not a number.
void scale(const float* values, const float* gains, const float* offsets, std::span<std::int8_t> levels);
void scale(const std::uint8_t* values, const float* gains, const float* offsets,
           std::span<std::int8_t> levels);

/// Adds each level and its square to its channel's tallies, and returns the sum of the levels.
std::int32_t tally(std::span<const std::int8_t> levels, std::int32_t* sums, std::int32_t* squares);

/// From `times` rows of `channels` levels to rows `stride` apart, one for each channel.
void transpose(const std::int8_t* spectra, std::size_t times, std::size_t channels, std::int8_t* rows,
               std::size_t stride);

/// sums[t] = the sum of base[start + t] over the starts.
void add_levels(const std::int8_t* base, std::span<const std::size_t> starts, std::span<std::int16_t> sums);

/// The same, times `gain`, of rows that may overflow 16 bits if more than `at_once` are added.
void add_sums(const std::int16_t* base, std::span<const std::size_t> starts, std::size_t at_once, float gain,
              std::span<std::int16_t> sums);

}  // namespace pulsegrid::rows
