#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace pulsegrid::wrapper {

struct InstalledDriver {
  std::string library;         ///< The name to load it by. Empty stands for whatever libOpenCL.so.1 offers.
  std::string named_by;        ///< An .icd file or a variable; empty if no loader would find it.
  std::filesystem::path file;  ///< Empty if it is nowhere to be found.
};

/// The folder of .icd files.
std::filesystem::path icd_folder();

/// The drivers that a loader would load and, unless OCL_ICD_VENDORS has chosen those, the vendors' libraries
/// that it would miss.
std::vector<InstalledDriver> installed_drivers();

/// What makes pulsegrid-app load this driver and no other.
std::map<std::string, std::string> driver_environment(const std::string& library);

}  // namespace pulsegrid::wrapper
