#pragma once

#include "common/app_reports.hpp"

namespace pulsegrid::wrapper {

/// The OpenCL devices, as the app sees them from a child process.
DeviceList probe();

}  // namespace pulsegrid::wrapper
