#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "common/app_interface/app_reports.hpp"
#include "common/process.hpp"

namespace pulsegrid {

/// Runs a program that prints a DeviceList. Drivers crash and hang, so neither is an error here: the list
/// comes back empty, with the reason as its problem.
DeviceList probe_devices(const std::vector<std::string>& arguments, std::chrono::milliseconds deadline);

/// The same, for a run that is over.
DeviceList read_device_list(const CapturedRun& run, double deadline_s);

/// "ended with signal 6 (Aborted): ", or "gave no answer in 45 s: ", and then what the run printed as errors.
std::string describe_failure(const CapturedRun& run, double deadline_s);

}  // namespace pulsegrid
