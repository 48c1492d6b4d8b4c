#pragma once

#include <span>
#include <vector>

#include "common/result_file.hpp"
#include "server-stub/store/database.hpp"

namespace pulsegrid::server {

/// One task's well-formed result.
struct Opinion {
  Id task_id = 0;
  Id account_id = 0;
  std::vector<ResultRow> rows;
};

struct Consensus {
  Id task_id = 0;             ///< The result with the widest support; the earliest of equals.
  std::vector<Id> agreeing;   ///< The tasks that agree with it, itself among them.
  std::int64_t accounts = 0;  ///< How many different accounts those come from.
};

Consensus find_consensus(std::span<const Opinion> opinions);

}  // namespace pulsegrid::server
