#pragma once

#include <filesystem>
#include <vector>

#include "app/search/observation.hpp"
#include "app/tool/search/recording.hpp"
#include "common/app_interface/search_flags.hpp"
#include "common/sifting/sifting.hpp"

namespace pulsegrid {

struct RecordingSearch {
  SearchFlags flags;  ///< Its bank, settings and backend; the other files are chosen here.
  std::vector<Band> zapped;
  std::filesystem::path folder;  ///< For this search alone. What it holds is not searched again.
  SearchExtent extent;
};

/// The sifted candidates, whose `series` are the recording's members.
std::vector<Candidate> search_recording(Recording& recording, const RecordingSearch& search);

}  // namespace pulsegrid
