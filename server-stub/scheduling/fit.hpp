#pragma once

// Whether a host can run a work unit, and if not, exactly why.

#include "server-stub/apps/release.hpp"
#include "server-stub/volunteers/standing.hpp"

namespace pulsegrid::server {

/// What one task takes.
struct Needs {
  double operations = 0;
  std::uint64_t host_memory_bytes = 0;
  std::uint64_t device_memory_bytes = 0;
  std::uint64_t device_allocation_bytes = 0;
  std::uint64_t disk_bytes = 0;
};

/// A device, with what it asks for and what it may have.
struct Resource {
  Device device;
  protocol::WorkDemand demand;
  Standing standing;
  std::optional<protocol::AppVersion> app_version;  ///< The host's own, or the one that it would download.
  double flops = 0;                                 ///< Of one core or card; positive.
  std::vector<std::string> bars;                    ///< The rules that keep all work from it.
};

inline bool wants_work(const protocol::WorkDemand& demand) {
  return demand.work_s > 0 || demand.idle_instances > 0;
}

/// `release` is null if the host brings its own app, or none is published for it.
Resource make_resource(Database& database, Id host_id, const Device& device,
                       const protocol::SchedulerRequest& request, const Release* release, UnixTime now);

/// The disk space that the host lets this project fill.
std::uint64_t usable_disk_bytes(const protocol::SchedulerRequest& request);

/// What a host has for one more task.
struct Room {
  std::uint64_t memory_bytes = 0;
  std::uint64_t disk_bytes = 0;
  UnixTime time_s = 0;
};

/// Each rule that the resource breaks, with the needed and the actual value. The task fits if there are none.
std::vector<std::string> broken_rules(const Needs& needs, const Resource& resource, const Room& room);

}  // namespace pulsegrid::server
