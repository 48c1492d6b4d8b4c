#pragma once

#include "client/context.hpp"
#include "common/protocol/scheduler.hpp"

namespace pulsegrid::client {

/// Whether a call to this project would now ask for work, or report some.
bool wants_work_from(Context& context, const Project& project);
bool has_reports_for(Context& context, const Project& project);

/// What we have to tell this project now.
protocol::SchedulerRequest make_request(Context& context, const Project& project);

}  // namespace pulsegrid::client
