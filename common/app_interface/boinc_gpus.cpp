#include "common/app_interface/boinc_gpus.hpp"

#include <algorithm>
#include <cstring>
#include <map>

namespace pulsegrid {
namespace {

/// BOINC goes by the vendor's name, not its PCI number.
std::string_view type_of(const DeviceInfo& device) {
  const auto mentions = [&](const char* name) {
    return ::strcasestr(device.vendor.c_str(), name) != nullptr;
  };
  if (mentions("AMD") || mentions("Advanced Micro Devices")) return "ATI";
  if (mentions("NVIDIA")) return "NVIDIA";
  return mentions("Intel") ? "intel_gpu" : "";
}

}  // namespace

std::vector<BoincGpu> boinc_gpus(const DeviceList& list) {
  std::vector<BoincGpu> gpus;
  std::map<std::string, int> seen_on_platform;
  for (const auto& device : list.devices) {
    if (!device.is_gpu) continue;
    const std::string type(type_of(device));
    const int index = seen_on_platform[device.platform_name + '\n' + device.platform_version]++;
    const auto same_name = [&](const BoincGpu& gpu) { return gpu.type == type && gpu.opencl_index == index; };
    if (type.empty() || std::ranges::any_of(gpus, same_name)) continue;
    gpus.push_back({type, static_cast<int>(std::ranges::count(gpus, type, &BoincGpu::type)), index, device});
  }
  // Only now, so that a broken card does not change the numbers of the others.
  std::erase_if(gpus, [](const BoincGpu& gpu) { return !gpu.device.is_usable_gpu(); });
  return gpus;
}

std::optional<BoincGpu> find_boinc_gpu(const DeviceList& list, std::string_view type, int opencl_index,
                                       int device_num) {
  for (const auto& gpu : boinc_gpus(list)) {
    const bool matches = opencl_index >= 0 ? gpu.opencl_index == opencl_index : gpu.device_num == device_num;
    if (gpu.type == type && matches) return gpu;
  }
  return std::nullopt;
}

}  // namespace pulsegrid
