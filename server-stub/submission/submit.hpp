#pragma once

#include <map>

#include "server-stub/submission/batches.hpp"
#include "server-stub/submission/plan.hpp"

namespace pulsegrid::server {

struct SubmitOptions {
  std::string batch_name;  ///< Empty to have one chosen.
  Policy policy;
  TaskSize task_size;
};

struct Receipt {
  Id batch_id = 0;  ///< 0 if other batches have every series.
  std::int64_t series_added = 0;
  std::int64_t work_units_added = 0;
  std::int64_t work_units_reopened = 0;
  std::map<std::string, std::int64_t> series_known;  ///< Those not queued again, by the batch that has them.
  std::int64_t repeats = 0;  ///< Series with the same contents as an earlier one of the submission.
};

/// Queues each series that no batch of the same search has, and reopens the batch's work units for the others
/// if they were set aside or cancelled. After an interruption, the same call queues the rest.
Receipt submit(Project& project, const Search& search, const SubmitOptions& options, UnixTime now);

/// What was done, and whether the known hosts can finish the batch.
std::string describe_receipt(Database& database, const Receipt& receipt);

}  // namespace pulsegrid::server
