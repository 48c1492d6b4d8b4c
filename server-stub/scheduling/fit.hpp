#pragma once

// Whether a host can run a work unit, and if not, exactly why.

#include "common/protocol/scheduler.hpp"

namespace pulsegrid::server {

inline constexpr const char* cpu_resource = "CPU";

/// What one task takes.
struct Needs {
  double operations = 0;
  std::uint64_t host_memory_bytes = 0;
  std::uint64_t device_memory_bytes = 0;
  std::uint64_t device_allocation_bytes = 0;
  std::uint64_t disk_bytes = 0;
};

/// A host's CPU, or its GPUs of one vendor. It points into the request that describes it.
struct Resource {
  std::string type;  ///< cpu_resource, or a Coproc::type.
  protocol::WorkDemand demand;
  const protocol::Coproc* gpu = nullptr;
  const protocol::AppVersion* app_version = nullptr;  ///< The newest that the host has for it, if any.
  double flops = 0;                                   ///< Positive.

  [[nodiscard]] bool wants_work() const { return demand.work_s > 0 || demand.idle_instances > 0; }
};

/// GPUs first, since they should have first pick of the work.
std::vector<Resource> list_resources(const protocol::SchedulerRequest& request);

/// The disk space that the host lets this project fill.
std::uint64_t usable_disk_bytes(const protocol::SchedulerRequest& request);

/// Each rule that the resource breaks, with the needed and the actual value. The task fits if there are none.
std::vector<std::string> broken_rules(const Needs& needs, const Resource& resource,
                                      std::uint64_t host_memory_bytes, std::uint64_t disk_bytes);

}  // namespace pulsegrid::server
