#pragma once

// The names, files and command line that make up a task on a host.

#include "common/protocol/scheduler.hpp"
#include "server-stub/scheduling/fit.hpp"
#include "server-stub/store/names.hpp"
#include "server-stub/store/project.hpp"

namespace pulsegrid::server {

/// The task that uploads this file; empty if no task would.
std::string task_of_output(std::string_view file_name);

struct Assignment {
  std::string task_name;
  Id work_unit_id = 0;
  UnixTime deadline = 0;
};

/// Adds all that the host needs to run a task on `resource`, which must have an app version.
void add_to_reply(Project& project, const Assignment& assignment, const Needs& needs,
                  const Resource& resource, protocol::SchedulerReply& reply);

}  // namespace pulsegrid::server
