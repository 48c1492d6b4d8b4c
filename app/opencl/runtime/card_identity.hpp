#pragma once

#include "app/opencl/runtime/api.hpp"
#include "common/app_interface/app_reports.hpp"

namespace pulsegrid::opencl {

/// Fills in the PCI address and the UUID, as far as the device's extensions tell them.
void identify_card(const cl::Device& device, DeviceInfo& info);

}  // namespace pulsegrid::opencl
