#pragma once

#include <string>

#include "common/app_interface/app_reports.hpp"
#include "common/process.hpp"

namespace pulsegrid {

/// The DeviceList that a run printed. Drivers crash and hang, so neither is an error here: the list comes
/// back empty, with the reason as its problem.
DeviceList read_device_list(const CapturedRun& run, double deadline_s);

/// "ended with signal 6 (Aborted): ", or "gave no answer in 45 s: ", and then what the run printed as errors.
std::string describe_failure(const CapturedRun& run, double deadline_s);

}  // namespace pulsegrid
