#pragma once

#include <span>
#include <vector>

#include "app/filterbank/mask.hpp"

namespace pulsegrid {

/// Each channel's levels over one stretch.
struct StretchTally {
  std::size_t spectra = 0;
  std::vector<float> means;
  std::vector<float> variances;
};

/// Finds the channels whose mean or variance leaps for a while when most of the band's do not. `noise` is
/// each channel's deviation in levels, or 0 if it is left out.
std::vector<SpoiltStretch> find_spoilt_stretches(std::span<const StretchTally> tallies,
                                                 std::span<const float> noise);

}  // namespace pulsegrid
