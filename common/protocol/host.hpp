#pragma once

// What a client says about its machine. Zero means unknown.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace pulsegrid::protocol {

/// The BOINC release whose protocol a client speaks.
struct ClientVersion {
  int major = 7;
  int minor = 20;
  int release = 5;

  bool operator==(const ClientVersion&) const = default;
};

struct OpenclProperties {
  std::string name;
  std::string vendor;
  std::uint32_t vendor_id = 0;
  std::string extensions;
  std::uint64_t global_memory_bytes = 0;
  std::uint64_t max_allocation_bytes = 0;  ///< Our addition: the stock client does not send it.
  std::uint64_t local_memory_bytes = 0;
  std::uint32_t clock_mhz = 0;
  std::uint32_t compute_units = 0;
  std::string platform_version;
  std::string device_version;  ///< "OpenCL 3.0 CUDA"
  std::string driver_version;

  bool operator==(const OpenclProperties&) const = default;
};

/// An OpenCL driver for the CPU, such as PoCL.
struct OpenclCpu {
  std::string platform_vendor;
  OpenclProperties device;

  bool operator==(const OpenclCpu&) const = default;
};

/// How much work one kind of processor wants.
struct WorkDemand {
  double work_s = 0;
  double idle_instances = 0;
  double estimated_delay_s = 0;  ///< Until it could start a new task.

  bool operator==(const WorkDemand&) const = default;
};

/// All of a vendor's GPUs, described by the best of them.
struct Coproc {
  std::string type;  ///< A GpuVendor::type, or a custom name.
  int count = 0;
  std::string name;
  std::uint64_t available_memory_bytes = 0;
  double peak_flops = 0;
  WorkDemand demand;
  std::optional<OpenclProperties> opencl;

  bool operator==(const Coproc&) const = default;
};

struct HostInfo {
  std::string cpid;  ///< 32 hexadecimal digits that the client invents once.
  std::string domain_name;
  int cpu_count = 0;
  std::string cpu_vendor;
  std::string cpu_model;
  double cpu_flops = 0;  ///< Of one core.
  std::uint64_t memory_bytes = 0;
  std::uint64_t disk_total_bytes = 0;
  std::uint64_t disk_free_bytes = 0;
  std::string os_name;
  std::string os_version;
  std::vector<OpenclCpu> opencl_cpus;

  bool operator==(const HostInfo&) const = default;
};

struct DiskUsage {
  std::uint64_t client_bytes = 0;
  std::uint64_t project_bytes = 0;
  std::uint64_t project_share_bytes = 0;  ///< The most that this project may use.

  bool operator==(const DiskUsage&) const = default;
};

}  // namespace pulsegrid::protocol
