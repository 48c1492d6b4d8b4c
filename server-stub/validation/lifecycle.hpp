#pragma once

// How tasks end, and what follows for their work units. All of it runs in the caller's transaction.

#include <optional>

#include "common/protocol/work.hpp"
#include "server-stub/store/database.hpp"

namespace pulsegrid::server {

// A work unit is set aside when it reaches any of these without a quorum.
inline constexpr std::int64_t max_failed_tasks = 6;
inline constexpr std::int64_t max_results_beyond_quorum = 3;
inline constexpr std::int64_t max_tasks_beyond_quorum = 16;

struct StoredTask {
  Id id = 0;
  Id work_unit_id = 0;
  Id account_id = 0;
  /// Running, or late for a work unit that still lacks its quorum.
  bool can_deliver = false;
};

std::optional<StoredTask> find_task(Database& database, const std::string& name);

/// Ends a task as its stored file deserves. A report that is repeated, or is of a task that is unknown or
/// another account's, changes nothing.
void take_report(Database& database, Id account_id, const protocol::Report& report, UnixTime now);

/// Ends a task that its host no longer has, and queues another in its place.
void abandon_task(Database& database, const StoredTask& task, const std::string& reason, UnixTime now);

/// Queues replacements for the tasks that are past their deadline, a bounded number at a time.
void expire_tasks(Database& database, UnixTime now);

/// Accepts an open work unit's result, sets the unit aside, or queues the tasks that it still needs.
void review_work_unit(Database& database, Id work_unit_id, UnixTime now);

}  // namespace pulsegrid::server
