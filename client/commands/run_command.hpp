#pragma once

#include "client/store/data_folder.hpp"

namespace pulsegrid::client {

/// Runs the daemon in the real world, until SIGINT or SIGTERM or, if asked, until it is idle.
void run_daemon(const DataFolder& folder, bool exit_when_idle);

}  // namespace pulsegrid::client
