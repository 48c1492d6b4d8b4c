#pragma once

#include <cstddef>

#include "client/daemon/context.hpp"
#include "common/protocol/scheduler.hpp"

namespace pulsegrid::client {

/// Numbers of tasks.
struct ReplyEffect {
  std::size_t acknowledged = 0;
  std::size_t accepted = 0;
  std::size_t refused = 0;
};

/// Forgets the tasks that were reported and acknowledged, ends withdrawn ones, and takes on new ones.
ReplyEffect apply_to_tasks(Context& context, Project& project, const protocol::SchedulerRequest& request,
                           const protocol::SchedulerReply& reply);

}  // namespace pulsegrid::client
