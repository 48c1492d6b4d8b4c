#include "wrapper/drivers/device_picker.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "common/app_interface/boinc_gpus.hpp"
#include "common/app_interface/device_choice.hpp"
#include "common/error.hpp"
#include "common/text.hpp"

namespace pulsegrid::wrapper {
namespace {

std::optional<DeviceInfo> wanted_device(DeviceList list, const SearchFlags& flags,
                                        const std::optional<AssignedGpu>& assigned) {
  if (assigned) {
    const auto gpu = find_boinc_gpu(list, assigned->type, assigned->opencl_index, assigned->device_num);
    return gpu ? std::optional(gpu->device) : std::nullopt;
  }
  std::erase_if(list.devices, [&](const DeviceInfo& device) {
    return !device.problem.empty() || device.index != flags.device.value_or(device.index) ||
           (flags.may_use_cpu() && !device.is_gpu);
  });
  return list.devices.empty() ? std::nullopt : std::optional(std::ranges::max(list.devices, is_slower));
}

/// One line, as a client shows it to its user.
std::string reason_from(const DeviceList& list) {
  constexpr std::size_t max_reason_bytes = 400;
  return printable(list.problem.substr(0, max_reason_bytes)) + (list.problem.empty() ? "" : "; ") +
         "see pulsegrid-wrapper doctor";
}

}  // namespace

std::optional<DeviceInfo> pick_device(const Prober& prober, const SearchFlags& flags,
                                      const std::optional<AssignedGpu>& assigned, bool afresh) {
  if (flags.backend == "cpu") return std::nullopt;
  if (const auto remembered = afresh ? std::nullopt : prober.recall()) {
    auto device = wanted_device(*remembered, flags, assigned);
    if (device && device->is_gpu) return device;
  }
  const DeviceList list = prober.probe();
  auto device = wanted_device(list, flags, assigned);
  if (device && !device->is_gpu) prober.self_test(*device);
  if (device && !device->problem.empty()) throw Error(ExitCode::no_device, "{}", device->problem);
  if (device) return device;

  if (assigned) {
    throw Error(ExitCode::no_device, "OpenCL does not offer the assigned GPU, {} {}: {}", assigned->type,
                assigned->device_num, reason_from(list));
  }
  if (!flags.may_use_cpu()) {
    throw Error(ExitCode::no_device, "there is no usable OpenCL device{}: {}",
                flags.device ? fmt::format(" {}", *flags.device) : "", reason_from(list));
  }
  spdlog::info("searching on the CPU: {}", reason_from(list));
  return std::nullopt;
}

}  // namespace pulsegrid::wrapper
