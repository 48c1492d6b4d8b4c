#pragma once

#include <string>
#include <vector>

#include "app/run/work_unit.hpp"
#include "common/search/result_file.hpp"

namespace pulsegrid {

/// Refuses, before any work is done, files to write that cannot be written or would replace another file
/// of the run.
void check_outputs(const SearchFlags& flags);

/// Writes a result whose comments describe the search and seal the candidates to its fingerprint.
void write_output(const std::string& path, const LoadedSeries& series, const SearchFlags& flags,
                  std::string_view backend, std::vector<ResultRow> rows);

/// Whether the file is a whole result, sealed to this fingerprint.
bool holds_result(const std::string& path, std::string_view fingerprint);

}  // namespace pulsegrid
