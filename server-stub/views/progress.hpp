#pragma once

// How far the work has come. It is all read from counters, so the size of the queue does not matter.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "server-stub/store/database.hpp"

namespace pulsegrid::server::views {

struct BatchStatus {
  Id id = 0;
  std::string name;
  std::string state;  ///< active, paused, cancelled or finished
  std::int64_t priority = 0;
  std::string bank;
  std::string settings;
  std::int64_t series = 0;
  std::int64_t series_done = 0;

  // Its work units, each counted once.
  std::int64_t queued = 0;
  std::int64_t running = 0;
  std::int64_t awaiting_second_opinion = 0;
  std::int64_t done = 0;
  std::int64_t failed = 0;
  std::int64_t cancelled = 0;

  double fraction_done = 0;           ///< Of its operations.
  std::optional<double> time_left_s;  ///< Empty unless it is active and has lately advanced.

  [[nodiscard]] std::int64_t open() const { return queued + running + awaiting_second_opinion; }
  [[nodiscard]] std::int64_t work_units() const { return open() + done + failed + cancelled; }
  /// Rounded down, so that only a complete batch has 100.
  [[nodiscard]] int percent_done() const { return static_cast<int>(100 * fraction_done); }
};

/// In the order submitted.
std::vector<BatchStatus> list_batches(Database& database, UnixTime now);

/// By state.
std::map<std::string, std::int64_t> count_tasks(Database& database);

/// Tasks in equal spans of time, the last of which ends with the present minute.
struct Throughput {
  UnixTime span_s = 0;
  std::vector<double> valid;
  std::vector<double> failed;
};

/// Of the last hour by the minute or, if there is more to show, of the last two days by the hour.
Throughput measure_throughput(Database& database, UnixTime now);

std::int64_t count_valid_tasks_since(Database& database, UnixTime since);

}  // namespace pulsegrid::server::views
