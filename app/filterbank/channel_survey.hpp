#pragma once

#include <vector>

#include "app/filterbank/mask.hpp"

namespace pulsegrid {

/// Measures each channel, and finds the bad ones, from a few pieces spread over the file.
std::vector<ChannelLevel> survey_channels(const FilterbankFile& file, Masking masking,
                                          const FilterbankJob& job);

}  // namespace pulsegrid
