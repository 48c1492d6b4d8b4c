#pragma once

#include <vector>

#include "client/daemon/context.hpp"

namespace pulsegrid::client {

/// Why a processor runs no task: one reason, or one for each project. Never none.
std::vector<Reason> explain_idleness(Context& context, const Processor& processor);

}  // namespace pulsegrid::client
