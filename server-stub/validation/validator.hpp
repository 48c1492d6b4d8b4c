#pragma once

#include <span>
#include <vector>

#include "common/search/result_file.hpp"
#include "server-stub/store/database.hpp"

namespace pulsegrid::server {

/// One task's plausible results.
struct Opinion {
  Id task_id = 0;
  Id account_id = 0;
  std::vector<std::vector<ResultRow>> results;  ///< One for each series.
};

struct Consensus {
  Id task_id = 0;             ///< The opinion with the widest support; the earliest of equals.
  std::vector<Id> agreeing;   ///< The tasks that agree with it, itself among them.
  std::int64_t accounts = 0;  ///< How many different accounts those come from.
};

Opinion load_opinion(Database& database, Id task_id, Id account_id);

/// Whether `pulsegrid compare` would pass each pair of results.
bool opinions_agree(const Opinion& first, const Opinion& second);

Consensus find_consensus(std::span<const Opinion> opinions);

}  // namespace pulsegrid::server
