#pragma once

#include "client/daemon/context.hpp"
#include "common/protocol/scheduler.hpp"

namespace pulsegrid::client {

/// What we have to tell this project now.
protocol::SchedulerRequest make_request(Context& context, const Project& project, bool asks_for_work);

}  // namespace pulsegrid::client
