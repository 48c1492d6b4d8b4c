#pragma once

// The names that a Pulsegrid server and its clients agree on.

#include <array>
#include <cstdint>
#include <string_view>

namespace pulsegrid::protocol {

inline constexpr std::string_view app_name = "pulsegrid";
/// BOINC's spelling of a version: 100 is 1.00.
inline constexpr int app_version_num = 100;

#ifdef __aarch64__
inline constexpr std::string_view native_platform = "aarch64-unknown-linux-gnu";
#else
inline constexpr std::string_view native_platform = "x86_64-pc-linux-gnu";
#endif
/// The platform of a client that brings its own app versions.
inline constexpr std::string_view anonymous_platform = "anonymous";

// Until a task has measured a speed, these estimates stand in, and err low. The first is what BOINC assumes
// of a core that it has not measured.
inline constexpr double assumed_core_flops = 1e9;
inline constexpr double assumed_share_of_peak = 0.05;

/// A vendor of GPUs that BOINC knows. The CPU's plan class is empty.
struct GpuVendor {
  std::string_view type;        ///< Coproc::type, and gpu_type in init_data.xml.
  std::string_view plan_class;  ///< That of our app version for it.
  const char* element;          ///< Its block within <coprocs>.
  std::uint32_t pci_id;
};

inline constexpr std::array<GpuVendor, 3> gpu_vendors{{
    {"NVIDIA", "opencl_nvidia", "coproc_cuda", 0x10de},
    {"ATI", "opencl_ati", "coproc_ati", 0x1002},
    {"intel_gpu", "opencl_intel_gpu", "coproc_intel_gpu", 0x8086},
}};

/// Both return null for any other vendor.
const GpuVendor* find_gpu_vendor(std::string_view type);
const GpuVendor* find_gpu_vendor(std::uint32_t pci_id);

/// Whether a name from the other side can only mean one ordinary file in a folder of our choice: 1 to 200
/// ASCII letters, digits and `_ + = , . -`, with no ".." and neither a dot nor a hyphen first.
bool is_safe_file_name(std::string_view name);

}  // namespace pulsegrid::protocol
