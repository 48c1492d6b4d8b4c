#pragma once

// A result is the best row of each frequency, cut to the best 100. A row that is in the whole bank's result
// is therefore in its slice's, and the slices' results merge into exactly the whole bank's, in any order.

#include <span>

#include "common/search/result_file.hpp"
#include "server-stub/store/database.hpp"

namespace pulsegrid::server {

struct MergedRow {
  ResultRow row;
  std::int64_t slice = 0;  ///< Of equal rows the app keeps the one whose template comes first.
};

/// The rows must have exact scores.
void merge_slice(std::vector<MergedRow>& merged, std::span<const ResultRow> rows, std::int64_t slice);

/// Makes a task's outputs the results of its series, or merges them in if they are of a slice.
void assimilate(Database& database, Id work_unit_id, Id task_id, UnixTime now);

}  // namespace pulsegrid::server
