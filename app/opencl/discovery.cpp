#include "app/opencl/discovery.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/opencl/backends.hpp"
#include "common/text.hpp"

namespace pulsegrid::opencl {
namespace {

constexpr cl_uint nvidia_vendor_id = 0x10DE;
constexpr cl_uint intel_vendor_id = 0x8086;

std::string tidy(const std::string& text) { return printable(trim(text.c_str())); }

DeviceInfo describe(const cl::Platform& platform, const cl::Device& device) {
  return {.is_gpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0,
          .name = tidy(device.getInfo<CL_DEVICE_NAME>()),
          .vendor = tidy(device.getInfo<CL_DEVICE_VENDOR>()),
          .vendor_id = device.getInfo<CL_DEVICE_VENDOR_ID>(),
          .platform_name = tidy(platform.getInfo<CL_PLATFORM_NAME>()),
          .platform_vendor = tidy(platform.getInfo<CL_PLATFORM_VENDOR>()),
          .platform_version = tidy(platform.getInfo<CL_PLATFORM_VERSION>()),
          .device_version = tidy(device.getInfo<CL_DEVICE_VERSION>()),
          .driver_version = tidy(device.getInfo<CL_DRIVER_VERSION>()),
          .extensions = tidy(device.getInfo<CL_DEVICE_EXTENSIONS>()),
          .global_memory_bytes = device.getInfo<CL_DEVICE_GLOBAL_MEM_SIZE>(),
          .max_allocation_bytes = device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>(),
          .local_memory_bytes = device.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>(),
          .max_work_group_size = std::min(device.getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(),
                                          device.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>().at(0)),
          .compute_units = device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>(),
          .clock_mhz = device.getInfo<CL_DEVICE_MAX_CLOCK_FREQUENCY>()};
}

/// Throws ExitCode::no_device, with the reason, rather than return none.
std::vector<FoundDevice> all_devices() {
  std::vector<cl::Platform> platforms;
  try {
    cl::Platform::get(&platforms);
  } catch (const cl::Error& error) {
    if (error.err() != CL_PLATFORM_NOT_FOUND_KHR) {
      throw Error(ExitCode::no_device, "{}", call_failed(error.what(), error.err()).what());
    }
  }
  if (platforms.empty()) throw Error(ExitCode::no_device, "the OpenCL loader found no driver");

  std::vector<FoundDevice> found;
  std::vector<std::string> problems;
  for (const auto& platform : platforms) {
    try {
      std::vector<cl::Device> devices;
      platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
      for (const auto& device : devices) found.push_back({device, describe(platform, device)});
      problems.push_back(tidy(platform.getInfo<CL_PLATFORM_NAME>()) + " has no devices");
    } catch (const cl::Error& error) {
      problems.emplace_back(call_failed(error.what(), error.err()).what());
    }
  }
  if (found.empty()) throw Error(ExitCode::no_device, "no OpenCL device: {}", fmt::join(problems, "; "));
  std::ranges::stable_partition(found, [](const FoundDevice& each) { return each.info.is_gpu; });
  for (unsigned index = 0; index < found.size(); ++index) found[index].info.index = index;
  return found;
}

/// Vendors mean different things by a compute unit.
double arithmetic_rate(const DeviceInfo& info) {
  const double lanes = info.vendor_id == nvidia_vendor_id ? 128 : info.vendor_id == intel_vendor_id ? 8 : 64;
  return lanes * info.compute_units * info.clock_mhz;
}

}  // namespace

FoundDevice find_device(std::optional<unsigned> index) {
  const auto devices = all_devices();
  if (!index) {
    return std::ranges::max(devices, {}, [](const FoundDevice& each) {
      return std::pair(each.info.is_gpu, arithmetic_rate(each.info));
    });
  }
  if (*index >= devices.size()) {
    throw Error(ExitCode::no_device, "there is no OpenCL device {}: the last is {}, {}", *index,
                devices.size() - 1, devices.back().info.name);
  }
  return devices[*index];
}

DeviceList list_devices() {
  DeviceList list;
  try {
    for (const auto& found : all_devices()) list.devices.push_back(found.info);
  } catch (const Error& error) {
    list.problem = error.what();
  }
  return list;
}

}  // namespace pulsegrid::opencl
