#pragma once

#include <string>
#include <vector>

#include "common/app_reports.hpp"
#include "common/protocol/host.hpp"
#include "common/protocol/work.hpp"

namespace pulsegrid::client {

/// Something that runs one task at a time: a GPU, or the CPU with all its cores.
struct Processor {
  std::string name;
  std::string gpu_type;  ///< Empty for the CPU, whose two indices are -1.
  int device_num = -1;
  int opencl_index = -1;
  int cpu_count = 1;
  bool wants_work = true;  ///< Beside a GPU, the CPU only finishes the tasks that it already has.
};

/// This computer, as the client uses it and as it describes it to a scheduler.
struct Machine {
  std::vector<Processor> processors;
  protocol::HostInfo host;                         ///< Without the disk's figures, which change.
  std::vector<protocol::Coproc> coprocs;           ///< Without demand.
  std::vector<protocol::AppVersion> app_versions;  ///< One for the CPU, and one for each of `coprocs`.
};

Machine describe_machine(const DeviceList& probe);

/// The plan class of our app version for a Processor::gpu_type.
std::string plan_class_for(const std::string& gpu_type);

}  // namespace pulsegrid::client
