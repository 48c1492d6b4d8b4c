#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/app_interface/app_reports.hpp"

namespace pulsegrid {

/// A GPU under the names that a BOINC client gives it in init_data.xml.
struct BoincGpu {
  std::string type;      ///< "NVIDIA", "ATI" or "intel_gpu".
  int device_num = 0;    ///< Among the GPUs of its type.
  int opencl_index = 0;  ///< Among the GPUs of its platform.
  DeviceInfo device;
};

/// The usable GPUs that BOINC can name: those of the three vendors and, where a second platform repeats a
/// vendor and an index, only the first platform's.
std::vector<BoincGpu> boinc_gpus(const DeviceList& list);

/// The GPU that init_data.xml means. `device_num` counts only if `opencl_index` is negative.
std::optional<BoincGpu> find_boinc_gpu(const DeviceList& list, std::string_view type, int opencl_index,
                                       int device_num);

}  // namespace pulsegrid
