#include "app/opencl/runtime/discovery.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/opencl/backends.hpp"
#include "app/opencl/runtime/card_identity.hpp"
#include "common/app_interface/device_choice.hpp"
#include "common/text.hpp"

namespace pulsegrid::opencl {
namespace {

std::string tidy(const std::string& text) { return printable(trim(text.c_str())); }

DeviceInfo describe(const cl::Platform& platform, const cl::Device& device) {
  DeviceInfo info{.is_gpu = (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU) != 0,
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
  identify_card(device, info);
  return info;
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
  std::stable_partition(found.begin(), found.end(), [](const FoundDevice& each) { return each.info.is_gpu; });
  for (unsigned index = 0; index < found.size(); ++index) found[index].info.index = index;
  return found;
}

FoundDevice choose_device(std::optional<unsigned> index) {
  const auto devices = all_devices();
  if (!index) return std::ranges::max(devices, is_slower, &FoundDevice::info);
  if (*index >= devices.size()) {
    throw Error(ExitCode::no_device, "there is no OpenCL device {}: the last is {}, {}", *index,
                devices.size() - 1, devices.back().info.name);
  }
  return devices[*index];
}

}  // namespace

FoundDevice find_device(std::optional<unsigned> index) {
  FoundDevice found = choose_device(index);
  const char* const wanted = std::getenv(device_variable);
  if (wanted != nullptr && *wanted != '\0' && wanted != device_key(found.info)) {
    throw Error(ExitCode::no_device, "the device has changed since its self-test, from {} to {}", wanted,
                device_key(found.info));
  }
  return found;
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
