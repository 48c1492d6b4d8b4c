#pragma once

#include "common/protocol/scheduler.hpp"
#include "server-stub/store/project.hpp"

namespace pulsegrid::server {

/// Takes a host's reports and gives it work. Everything in the reply is durable before this returns.
protocol::SchedulerReply answer_scheduler_request(Project& project, const protocol::SchedulerRequest& request,
                                                  UnixTime now);

}  // namespace pulsegrid::server
