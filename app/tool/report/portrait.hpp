#pragma once

#include <vector>

#include "app/fold/refinement.hpp"
#include "app/fold/spectrum.hpp"
#include "app/io/series_file.hpp"
#include "app/tool/search/findings.hpp"

namespace pulsegrid {

/// What a closer look at one candidate shows.
struct Portrait {
  FoundCandidate found;
  SeriesHeader header;
  bool is_from_filterbank = false;
  Refinement refined;
  Fold with_orbit;
  Fold without_orbit;  ///< At the same mean frequency.
  Spectrum spectrum;   ///< With the orbit taken out, and only the highest of each few bins.
};

/// Reads and whitens each candidate's series again, as the search did.
std::vector<Portrait> portray(const Findings& findings, std::size_t count);

}  // namespace pulsegrid
