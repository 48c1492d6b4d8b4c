#include "wrapper/drivers/doctor.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

#include "common/json_text.hpp"
#include "common/text.hpp"

namespace pulsegrid::wrapper {
namespace {

/// Drivers' words can run to several lines, and hold anything.
std::string labelled(std::string_view label, std::string_view text) {
  std::string lines;
  for (const auto line : split_lines(text))
    lines += fmt::format("  {:<9} {}\n", std::exchange(label, ""), printable(line));
  return lines;
}

std::string describe(const std::vector<Finding>& findings) {
  std::string text;
  for (const Finding& finding : findings) {
    text += labelled("finding", finding.code) + labelled("cause", finding.cause) +
            labelled("fix", finding.remedy);
  }
  return text;
}

std::string describe(const DriverReport& driver) {
  return fmt::format("Driver {}: {}, {} device{}\n",
                     driver.library.empty() ? "libOpenCL.so.1" : printable(driver.library),
                     driver.works ? "works" : "unusable", driver.device_count,
                     driver.device_count == 1 ? "" : "s") +
         labelled("named by", driver.named_by) + describe(driver.findings);
}

std::string describe(const DeviceInfo& device) {
  const std::string verdict = !device.problem.empty()  ? "failed"
                              : device.backend.empty() ? "not run, as it is used only on request"
                                                       : "passed with the " + device.backend + " backend";
  return fmt::format("Device {}: {} ({})\n", device.index, printable(device.name),
                     device.is_gpu ? "GPU" : "not a GPU") +
         labelled("card", device.pci_address.empty() ? device.uuid : device.pci_address) +
         labelled("platform", device.platform_name) + labelled("version", device.device_version) +
         labelled("driver", device.driver_version) +
         labelled("memory",
                  fmt::format("{} MiB, at most {} MiB in one buffer", device.global_memory_bytes >> 20,
                              device.max_allocation_bytes >> 20)) +
         labelled("compute", fmt::format("{} units at {} MHz", device.compute_units, device.clock_mhz)) +
         labelled("self-test", verdict);
}

}  // namespace

std::string doctor_text(const DeviceList& list) {
  std::string text = fmt::format("Loader: {}\n", list.loader.empty() ? "none" : printable(list.loader));
  for (const auto& driver : list.drivers) text += describe(driver);
  for (const auto& device : list.devices) text += describe(device);
  if (!list.findings.empty()) text += "This machine:\n" + describe(list.findings);
  const auto gpus = std::ranges::count_if(list.devices, &DeviceInfo::is_usable_gpu);
  return text + (gpus == 0 ? "No GPU is usable, so searches will run on the CPU.\n"
                           : fmt::format("{} GPU{} usable.\n", gpus, gpus == 1 ? " is" : "s are"));
}

std::string doctor_json(const DeviceList& list) { return json_text(nlohmann::json(list)); }

}  // namespace pulsegrid::wrapper
