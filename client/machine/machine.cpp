#include "client/machine/machine.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <thread>

#include "common/app_interface/boinc_gpus.hpp"
#include "common/protocol/names.hpp"
#include "common/text.hpp"

namespace pulsegrid::client {
namespace {

constexpr double flop_per_compute_unit_cycle = 128;

std::string cpuinfo_value(std::string_view key) {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(key)) return std::string(trim(std::string_view(line).substr(line.find(':') + 1)));
  }
  return {};
}

protocol::OpenclProperties opencl_properties(const DeviceInfo& device) {
  return {.name = device.name,
          .vendor = device.vendor,
          .vendor_id = device.vendor_id,
          .extensions = device.extensions,
          .global_memory_bytes = device.global_memory_bytes,
          .max_allocation_bytes = device.max_allocation_bytes,
          .local_memory_bytes = device.local_memory_bytes,
          .clock_mhz = device.clock_mhz,
          .compute_units = device.compute_units,
          .platform_version = device.platform_version,
          .device_version = device.device_version,
          .driver_version = device.driver_version};
}

protocol::HostInfo describe_host(const DeviceList& probe) {
  utsname system{};
  ::uname(&system);
  protocol::HostInfo host{
      .domain_name = system.nodename,
      .cpu_count = static_cast<int>(std::max(std::thread::hardware_concurrency(), 1U)),
      .cpu_vendor = cpuinfo_value("vendor_id"),
      .cpu_model = cpuinfo_value("model name"),
      .cpu_flops = protocol::assumed_core_flops,
      .memory_bytes = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE)),
      .os_name = system.sysname,
      .os_version = system.release};
  for (const auto& device : probe.devices) {
    if (!device.is_gpu) host.opencl_cpus.push_back({device.platform_vendor, opencl_properties(device)});
  }
  return host;
}

/// A task may land on any of a vendor's cards, so the one with the least memory speaks for them all.
protocol::Coproc describe_coproc(const std::vector<BoincGpu>& cards) {
  const auto& least = *std::ranges::min_element(
      cards, {}, [](const BoincGpu& card) { return card.device.global_memory_bytes; });
  return {
      .type = least.type,
      .count = static_cast<int>(cards.size()),
      .name = least.device.name,
      .available_memory_bytes = least.device.global_memory_bytes,
      .peak_flops = flop_per_compute_unit_cycle * least.device.compute_units * least.device.clock_mhz * 1e6,
      .opencl = opencl_properties(least.device)};
}

protocol::AppVersion app_version(const std::string& gpu_type, int cpu_count, double flops) {
  protocol::AppVersion version{.app_name = std::string(protocol::app_name),
                               .version_num = protocol::app_version_num,
                               .platform = std::string(protocol::native_platform),
                               .plan_class = plan_class_for(gpu_type),
                               .api_version = "7.20.5",
                               .cpu_count = static_cast<double>(cpu_count),
                               .flops = std::max(flops, protocol::assumed_core_flops)};
  if (!gpu_type.empty()) version.coproc = {.type = gpu_type};
  return version;
}

std::string gpu_problem(const DeviceList& probe, bool has_gpu) {
  if (!has_gpu) return probe.problem.empty() ? "OpenCL offers no GPU of NVIDIA, AMD or Intel" : probe.problem;
  std::string problems;
  for (const auto& device : probe.devices) {
    if (!device.is_gpu || device.is_usable_gpu()) continue;
    problems +=
        fmt::format("{}{} is not used: {}", problems.empty() ? "" : "; ", device.name, device.problem);
  }
  return problems;
}

}  // namespace

std::string plan_class_for(const std::string& gpu_type) {
  const auto* const vendor = protocol::find_gpu_vendor(gpu_type);
  return vendor == nullptr ? "" : std::string(vendor->plan_class);
}

Machine describe_machine(const DeviceList& probe) {
  Machine machine{.host = describe_host(probe)};
  const int cores = machine.host.cpu_count;
  machine.app_versions.push_back(app_version("", cores, cores * protocol::assumed_core_flops));

  const auto gpus = boinc_gpus(probe);
  for (const auto& vendor : protocol::gpu_vendors) {
    auto cards = gpus;
    std::erase_if(cards, [&](const BoincGpu& card) { return card.type != vendor.type; });
    if (cards.empty()) continue;
    const auto& coproc = machine.coprocs.emplace_back(describe_coproc(cards));
    machine.app_versions.push_back(
        app_version(coproc.type, 1, protocol::assumed_share_of_peak * coproc.peak_flops));
  }
  for (const auto& gpu : gpus) {
    machine.processors.push_back({.id = fmt::format("{}-{}", gpu.type, gpu.device_num),
                                  .name = printable(gpu.device.name),
                                  .gpu_type = gpu.type,
                                  .device_num = gpu.device_num,
                                  .opencl_index = gpu.opencl_index,
                                  .pci_address = gpu.device.pci_address,
                                  .driver_version = gpu.device.driver_version});
  }
  machine.processors.push_back({.id = "CPU", .name = printable(machine.host.cpu_model), .cpu_count = cores});
  machine.gpu_problem = printable(gpu_problem(probe, !gpus.empty()));
  return machine;
}

}  // namespace pulsegrid::client
