#pragma once

#include <cstdint>

#include "app/search/screen.hpp"

namespace pulsegrid::opencl {

/// Far more than the 3,100 hits that one template can have in the bins of full candidate lists. So a list
/// that one template overflows holds a new candidate, and searching it again meets higher floors.
inline constexpr std::uint32_t hit_capacity = 1 << 15;

/// The start of a HitList of kernels/harmonics.cl; the hits follow.
struct HitListHead {
  Screen screen;
  std::uint32_t count = 0;
};

inline constexpr std::size_t hit_list_bytes = sizeof(HitListHead) + hit_capacity * sizeof(Hit);

}  // namespace pulsegrid::opencl
