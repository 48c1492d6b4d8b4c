#pragma once

#include <string>
#include <vector>

#include "client/store/task.hpp"

namespace pulsegrid::client {

/// The wrapper's arguments for a server's command line. They are written afresh from what was understood, so
/// they can name only the task's own files, each in its role, and leave the choice of device and checkpoint
/// to this computer. Any other command line is bad input.
std::vector<std::string> vetted_arguments(const std::string& command_line, const Task& task);

}  // namespace pulsegrid::client
