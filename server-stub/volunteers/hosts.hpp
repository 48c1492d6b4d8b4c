#pragma once

#include "common/protocol/scheduler.hpp"
#include "server-stub/store/database.hpp"

namespace pulsegrid::server {

struct Host {
  Id id = 0;
  Id account_id = 0;
  bool is_newly_assigned = false;  ///< The client does not know this id yet.
};

/// Finds or creates the caller's host, and stores what the request says about it and its OpenCL devices.
Host record_host(Database& database, Id account_id, const protocol::SchedulerRequest& request, UnixTime now);

/// Keeps why a host got no work when it last asked, for the admin; empty if it got some.
void record_refusal(Database& database, const Host& host, const std::string& reason);

}  // namespace pulsegrid::server
