#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "common/app_interface/app_reports.hpp"
#include "common/protocol/host.hpp"
#include "common/protocol/work.hpp"

namespace pulsegrid::client {

/// Something that runs one task at a time: a GPU, or the CPU with all its cores.
struct Processor {
  std::string id;  ///< "CPU", or like "NVIDIA-0".
  std::string name;
  std::string gpu_type;  ///< Empty for the CPU, whose two indices are -1.
  int device_num = -1;
  int opencl_index = -1;
  std::string pci_address;  ///< Empty if unknown.
  std::string driver_version;
  int cpu_count = 1;

  /// A measured speed holds for as long as this stays the same.
  [[nodiscard]] std::string speed_key() const { return id + " " + name; }
  bool operator==(const Processor&) const = default;
};

/// This computer, as the client uses it and as it describes it to a scheduler.
struct Machine {
  std::vector<Processor> processors;
  protocol::HostInfo host;                         ///< Without the disk's figures, which change.
  std::vector<protocol::Coproc> coprocs;           ///< Without demand.
  std::vector<protocol::AppVersion> app_versions;  ///< One for the CPU, and one for each of `coprocs`.
  std::string gpu_problem;                         ///< Why there is no GPU, or why one is left out.

  [[nodiscard]] bool has(const std::string& id) const {
    return std::ranges::count(processors, id, &Processor::id) > 0;
  }
  [[nodiscard]] bool can_run(const std::string& gpu_type) const {
    return std::ranges::count(processors, gpu_type, &Processor::gpu_type) > 0;
  }
};

Machine describe_machine(const DeviceList& probe);

/// The plan class of our app version for a Processor::gpu_type.
std::string plan_class_for(const std::string& gpu_type);

}  // namespace pulsegrid::client
