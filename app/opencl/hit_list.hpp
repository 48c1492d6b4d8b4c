#pragma once

#include <bit>
#include <cstdint>

#include "app/search/screen.hpp"

namespace pulsegrid::opencl {

/// Far more than the 3,100 hits that one template can have in the bins of full candidate lists. So a list
/// that one template overflows holds a new candidate, and searching it again meets higher floors.
inline constexpr std::uint32_t hit_capacity = 1 << 15;

/// The start of a HitList of kernels/harmonics.cl; the hits follow.
struct HitListHead {
  Screen screen;
  std::uint32_t round = 0;  ///< Tells this round's list from what an earlier one left.
  std::uint32_t count = 0;
  std::uint32_t checksum = 0;
};

/// What a hit adds to its list's checksum.
inline std::uint32_t checksum_of(const Hit& hit) {
  return std::bit_cast<std::uint32_t>(hit.sum) + 8191 * hit.bin + 31 * hit.orbit + hit.level;
}

inline constexpr std::size_t hit_list_bytes = sizeof(HitListHead) + hit_capacity * sizeof(Hit);

}  // namespace pulsegrid::opencl
