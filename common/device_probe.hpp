#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "common/app_reports.hpp"

namespace pulsegrid {

/// Runs a program that prints a DeviceList. Drivers crash and hang, so neither is an error here: the list
/// comes back empty, with the reason as its problem.
DeviceList probe_devices(const std::vector<std::string>& arguments, std::chrono::milliseconds deadline);

}  // namespace pulsegrid
