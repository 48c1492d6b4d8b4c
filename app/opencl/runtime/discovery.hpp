#pragma once

#include <optional>

#include "app/opencl/runtime/api.hpp"
#include "common/app_interface/app_reports.hpp"

namespace pulsegrid::opencl {

struct FoundDevice {  // NOLINT(bugprone-exception-escape): as its OpenCL handles move
  cl::Device device;
  DeviceInfo info;
};

/// The device of that number, or else the best: the GPU with the most arithmetic, if there is a GPU.
FoundDevice find_device(std::optional<unsigned> index);

}  // namespace pulsegrid::opencl
