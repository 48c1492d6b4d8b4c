#pragma once

#include "server-stub/store/database.hpp"

namespace pulsegrid::server {

inline constexpr UnixTime failure_memory_s = 30 * day_s;

/// Files a task's failure under its driver and signature. An empty `problem` means that the log shows a crash
/// from which the task recovered.
void record_failure(Database& database, Id task_id, std::string_view problem, std::string_view log,
                    UnixTime now);

/// Drops the logs of old failures, a bounded number at a time. Their groups keep counting them.
void forget_old_failures(Database& database, UnixTime now);

/// Such as "4 x crash in ...; 2 x it missed its deadline", for a work unit's tasks from this number on.
std::string summarise_failures(Database& database, Id work_unit_id, int first_number);

}  // namespace pulsegrid::server
