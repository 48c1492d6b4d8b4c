#pragma once

// What has gone wrong. Only signatures are fit for the public as they are.

#include <string>
#include <vector>

#include "server-stub/store/database.hpp"

namespace pulsegrid::server::views {

struct TaskFailure {
  std::string task;
  Id host_id = 0;
  std::string device;
  UnixTime time_unix_s = 0;
  std::string problem;  ///< Empty if the wrapper recovered.
  std::string log;
};

/// The failures with one signature on one version of a driver.
struct FailureGroup {
  std::string resource;
  std::string driver_version;
  std::string signature;
  std::int64_t failures = 0;
  std::int64_t recovered = 0;  ///< Those of them after which the task still finished.
  TaskFailure latest;
};

/// The groups that were seen last, the largest of them first.
std::vector<FailureGroup> list_failure_groups(Database& database, std::int64_t limit);

struct FailedWorkUnit {
  std::string work_unit;
  std::string batch;
  std::string series;  ///< Its first.
  std::string problem;
  std::vector<std::string> reasons;  ///< Each task's name and problem.
};

std::vector<FailedWorkUnit> list_failed_work_units(Database& database, std::int64_t limit);

}  // namespace pulsegrid::server::views
