#pragma once

#include <vector>

#include "common/result_file.hpp"
#include "server-stub/store/project.hpp"

namespace pulsegrid::server {

/// A work unit's accepted result, or one that still awaits a second opinion.
struct StoredResult {
  Id batch_id = 0;
  std::string series;
  std::string task;
  bool validated = false;
  std::string file;  ///< The absolute path of its BRP4 result file.
};

struct Candidate {
  ResultRow row;
  std::size_t result = 0;  ///< An index into Results::results.
};

struct Results {
  std::vector<Candidate> candidates;  ///< Best first; from one result of each work unit.
  std::vector<StoredResult> results;
  std::int64_t work_units_without_result = 0;
};

/// Also writes each result to its file in the project's folder, unless it is there already.
Results gather_results(Project& project, std::size_t max_candidates);

}  // namespace pulsegrid::server
