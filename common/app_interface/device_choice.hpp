#pragma once

// How the wrapper and the app agree on a device.

#include <span>
#include <string>

#include "common/app_interface/app_reports.hpp"

namespace pulsegrid {

/// Names a driver's library. The app then calls that driver directly, and loads no other and no loader.
inline constexpr const char* driver_variable = "PULSEGRID_OPENCL_DRIVER";

/// Holds a device_key. The app refuses to search on any other device.
inline constexpr const char* device_variable = "PULSEGRID_OPENCL_DEVICE";

/// Changes when the card or its driver's version does.
std::string device_key(const DeviceInfo& device);

/// Orders any GPU above any other device, and then by arithmetic.
bool is_slower(const DeviceInfo& first, const DeviceInfo& second);

}  // namespace pulsegrid
