#pragma once

#include <map>
#include <vector>

#include "server-stub/store/project.hpp"

namespace pulsegrid::server {

/// Its work units, each counted once.
struct BatchStatus {
  Id id = 0;
  std::string bank;
  std::string settings;
  std::int64_t queued = 0;
  std::int64_t running = 0;
  std::int64_t awaiting_second_opinion = 0;
  std::int64_t done = 0;
  std::int64_t failed = 0;
};

struct DeviceStatus {
  std::string type;
  std::int64_t count = 0;
  std::string name;
  std::string opencl_version;
  std::string driver_version;
  std::uint64_t memory_bytes = 0;
  std::uint64_t max_allocation_bytes = 0;
};

struct HostStatus {
  Id id = 0;
  std::string name;
  std::string user;
  std::string cpu_model;
  std::int64_t cpu_count = 0;
  std::uint64_t memory_bytes = 0;
  UnixTime last_contact_unix_s = 0;
  std::int64_t running_tasks = 0;
  std::string last_refusal;
  std::vector<DeviceStatus> devices;
};

struct TaskFailure {
  std::string task;
  Id host_id = 0;
  std::string problem;
  std::string log;
};

struct FailedWorkUnit {
  std::string work_unit;
  std::string series;
  std::string problem;
};

struct Status {
  std::string name;
  std::string url;
  std::int64_t accounts = 0;
  std::vector<BatchStatus> batches;
  std::map<std::string, std::int64_t> tasks;  ///< By state.
  std::vector<HostStatus> hosts;              ///< The most recently heard from first.
  std::vector<TaskFailure> recent_failures;
  std::vector<FailedWorkUnit> failed_work_units;
};

Status gather_status(Project& project);

}  // namespace pulsegrid::server
