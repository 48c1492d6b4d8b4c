#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "app/io/series_file.hpp"

namespace pulsegrid {

/// Zero-based, both ends included.
struct SampleRange {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
};

/// PRESTO's description of a .dat.
struct InfFile {
  SeriesHeader header;
  std::vector<SampleRange> recorded;  ///< In order. The samples outside them are padding.
};

/// Its complaints leave the naming of the file to the caller.
InfFile parse_inf(std::string_view text);

}  // namespace pulsegrid
