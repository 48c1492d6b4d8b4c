#pragma once

#include <span>
#include <vector>

#include "app/filterbank/mask.hpp"

namespace pulsegrid {

/// Finds what stands out of the band's mean level at DM 0, at any width up to a few seconds. Where the peaks
/// repeat like a pulsar's, only those well above its pulses count. `noise` is a sample's white deviation, and
/// the bursts are counted in samples.
std::vector<Burst> find_bursts(std::span<const float> levels, double sample_time_s, float noise);

}  // namespace pulsegrid
