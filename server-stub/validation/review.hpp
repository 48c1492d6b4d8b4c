#pragma once

// What follows for a work unit from the states of its tasks. All of it runs in the caller's transaction.

#include "server-stub/store/database.hpp"

namespace pulsegrid::server {

// A work unit is set aside when it reaches any of these without a quorum.
inline constexpr int max_failed_tasks = 6;
inline constexpr int max_results_beyond_quorum = 3;
inline constexpr int max_tasks_beyond_quorum = 16;

/// Accepts a result, sets the unit aside, or queues the tasks that it still needs. Results that come after
/// the accepted one are judged by it.
void review_work_unit(Database& database, Id id, UnixTime now);

/// Closes a work unit that is open, and stops its tasks.
void cancel_work_unit(Database& database, Id id, UnixTime now);

/// Gives a work unit that was set aside or cancelled a fresh start. Returns whether it was.
bool reopen_work_unit(Database& database, Id id, UnixTime now);

}  // namespace pulsegrid::server
