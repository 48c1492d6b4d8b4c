#pragma once

// The files, limits and command line that make up a task on a host.

#include "server-stub/scheduling/fit.hpp"
#include "server-stub/store/names.hpp"
#include "server-stub/store/project.hpp"

namespace pulsegrid::server {

struct Assignment {
  TaskName name;
  Id host_id = 0;
  UnixTime deadline = 0;
};

/// Adds all that the host needs, but the app itself, to run a task with this version of the app.
void add_to_reply(Project& project, const Assignment& assignment, const Needs& needs,
                  const protocol::AppVersion& version, protocol::SchedulerReply& reply);

}  // namespace pulsegrid::server
