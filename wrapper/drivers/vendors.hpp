#pragma once

#include <array>
#include <string_view>

#include "common/app_interface/app_reports.hpp"

namespace pulsegrid::wrapper {

struct Vendor {
  std::uint32_t pci_id;
  std::string_view name;
  std::string_view library;        ///< The vendor's own OpenCL driver.
  std::string_view install;        ///< The command that installs it.
  std::string_view node_prefixes;  ///< Of the device nodes that it opens, below /dev.
};

inline constexpr std::array<Vendor, 3> vendors{
    {{nvidia_vendor_id, "NVIDIA", "libnvidia-opencl.so.1",
      "sudo apt install nvidia-opencl-icd (Debian) or sudo ubuntu-drivers install (Ubuntu)", "nvidia"},
     {amd_vendor_id, "AMD", "libamdocl64.so", "sudo apt install rocm-opencl-icd, or else mesa-opencl-icd",
      "kfd dri/renderD"},
     {intel_vendor_id, "Intel", "libigdrcl.so", "sudo apt install intel-opencl-icd", "dri/renderD"}}};

}  // namespace pulsegrid::wrapper
