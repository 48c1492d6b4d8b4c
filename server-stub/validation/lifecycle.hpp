#pragma once

// How tasks end. All of it runs in the caller's transaction.

#include <optional>

#include "server-stub/store/names.hpp"

namespace pulsegrid::server {

struct StoredTask {
  Id id = 0;
  Id work_unit_id = 0;
  Id account_id = 0;
  Id host_id = 0;
  int outputs = 0;
  /// Running, or late for a work unit that still lacks its quorum, with no ban on its driver, host or
  /// account.
  bool can_deliver = false;
};

std::optional<StoredTask> find_task(Database& database, const TaskName& name);

/// Moves a task to a state, and reviews its work unit. A problem also discards its uploads, unless they are
/// the evidence for calling it invalid, or it is only late.
void end_task(Database& database, Id task_id, std::string_view state, const std::string& problem,
              UnixTime now);

/// Ends a task that its host no longer has, and queues another in its place.
void abandon_task(Database& database, Id task_id, const std::string& reason, UnixTime now);

/// Cancels a task, unless it has been judged already, and queues another in its place.
void withdraw_task(Database& database, Id task_id, const std::string& reason, UnixTime now);

/// Queues replacements for the tasks that are past their deadline, a bounded number at a time.
void expire_tasks(Database& database, UnixTime now);

}  // namespace pulsegrid::server
