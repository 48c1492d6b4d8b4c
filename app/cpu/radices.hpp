#pragma once

#include <array>

namespace pulsegrid {

/// The butterflies that the build writes out for the CPU's transform.
inline constexpr std::array cpu_radices{2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 16};

}  // namespace pulsegrid
