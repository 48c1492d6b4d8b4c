#include "wrapper/doctor.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "common/text.hpp"

namespace pulsegrid::wrapper {
namespace {

std::string describe(const DeviceInfo& device) {
  return fmt::format(
      "Device {}: {} ({})\n"
      "  platform  {}\n"
      "  version   {}\n"
      "  driver    {}\n"
      "  memory    {} MiB, at most {} MiB in one buffer\n"
      "  compute   {} units at {} MHz\n",
      device.index, printable(device.name), device.is_gpu ? "GPU" : "not a GPU",
      printable(device.platform_name), printable(device.device_version), printable(device.driver_version),
      device.global_memory_bytes >> 20, device.max_allocation_bytes >> 20, device.compute_units,
      device.clock_mhz);
}

}  // namespace

std::string doctor_text(const DeviceList& list) {
  std::string text;
  for (const auto& device : list.devices) text += describe(device);
  if (list.devices.empty()) text += fmt::format("No OpenCL devices: {}\n", printable(list.problem));
  if (std::ranges::none_of(list.devices, &DeviceInfo::is_gpu)) text += "Searches will run on the CPU.\n";
  return text;
}

std::string doctor_json(const DeviceList& list) {
  return nlohmann::json(list).dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace pulsegrid::wrapper
