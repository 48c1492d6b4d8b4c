#pragma once

#include <optional>

#include "common/protocol/scheduler.hpp"
#include "server-stub/store/database.hpp"

namespace pulsegrid::server {

inline constexpr const char* cpu_resource = "CPU";

/// Each new host has a quota of its own, so a client that keeps losing its id could otherwise drain the
/// queue.
inline constexpr int max_unproven_hosts = 100;

struct Host {
  Id id = 0;
  Id account_id = 0;
  bool is_newly_assigned = false;  ///< The client does not know this id yet.
};

/// A host's CPU, or its GPUs of one vendor, in words of a bounded length.
struct Device {
  std::string type;  ///< cpu_resource, or a Coproc::type.
  int count = 0;
  std::string name;
  std::string driver_version;
  const protocol::Coproc* gpu = nullptr;  ///< In the request that describes it.
};

/// GPUs first, since they should have first pick of the work.
std::vector<Device> list_devices(const protocol::SchedulerRequest& request);

/// Finds or creates the caller's host, and stores what the request says about it and its devices. Empty if it
/// is new, and its account has added max_unproven_hosts within a day that have no valid result yet.
std::optional<Host> record_host(Database& database, Id account_id, const protocol::SchedulerRequest& request,
                                UnixTime now);

/// Keeps why a host got no work when it last asked, for the admin; empty if it got some.
void record_refusal(Database& database, const Host& host, const std::string& reason);

}  // namespace pulsegrid::server
