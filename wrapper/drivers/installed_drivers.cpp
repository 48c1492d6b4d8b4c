#include "wrapper/drivers/installed_drivers.hpp"

#include <unistd.h>

#include <algorithm>

#include "common/app_interface/device_choice.hpp"
#include "common/system_state.hpp"
#include "common/text.hpp"
#include "wrapper/drivers/system_files.hpp"
#include "wrapper/drivers/vendors.hpp"

namespace pulsegrid::wrapper {
namespace {

InstalledDriver named_driver(std::string_view name, const std::string& named_by) {
  const std::string library(name);
  const auto files = find_library(library);
  return {library, named_by, files.empty() ? std::filesystem::path() : files.front()};
}

void add_icd_file(std::vector<InstalledDriver>& drivers, const std::filesystem::path& file) {
  const std::string text = text_of(file);
  if (file.extension() == ".icd" && !text.empty())
    drivers.push_back(named_driver(split_lines(text)[0], file));
}

void add_unregistered(std::vector<InstalledDriver>& drivers) {
  for (const Vendor& vendor : vendors) {
    InstalledDriver found = named_driver(vendor.library, "");
    const auto is_found = [&](const InstalledDriver& driver) {
      std::error_code missing;
      return std::filesystem::equivalent(driver.file, found.file, missing);
    };
    found.library = found.file;
    if (!found.file.empty() && std::ranges::none_of(drivers, is_found)) drivers.push_back(found);
  }
}

}  // namespace

std::filesystem::path icd_folder() {
  for (const char* name : {"OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"}) {
    if (std::error_code missing; std::filesystem::is_directory(variable(name), missing))
      return variable(name);
  }
  return system_path("/etc/OpenCL/vendors");
}

std::vector<InstalledDriver> installed_drivers() {
  std::vector<InstalledDriver> drivers;
  const std::string extra = variable("OCL_ICD_FILENAMES");
  for (const auto name : split_words(extra, ":")) drivers.push_back(named_driver(name, "OCL_ICD_FILENAMES"));

  const std::string chosen = variable("OCL_ICD_VENDORS");
  if (chosen.empty() || icd_folder() == chosen) {
    for (const auto& file : entries_of(icd_folder())) add_icd_file(drivers, file);
  } else if (chosen.ends_with(".icd")) {
    add_icd_file(drivers, chosen.find('/') == std::string::npos ? icd_folder() / chosen
                                                                : std::filesystem::path(chosen));
  } else {
    drivers.push_back(named_driver(chosen, "OCL_ICD_VENDORS"));
  }
  if (chosen.empty()) add_unregistered(drivers);
  return drivers;
}

std::map<std::string, std::string> driver_environment(const std::string& library) {
  std::map<std::string, std::string> environment{{driver_variable, library}};
  // clFFT links the loader, which should not bring the other drivers in.
  if (!library.empty()) environment.insert({{"OCL_ICD_VENDORS", library}, {"OCL_ICD_FILENAMES", ""}});
  // Drivers compile in the temporary folder, which a service may not be allowed to write.
  std::error_code missing;
  if (::access(std::filesystem::temp_directory_path(missing).c_str(), W_OK) != 0) {
    environment["TMPDIR"] = std::filesystem::current_path(missing);
  }
  return environment;
}

}  // namespace pulsegrid::wrapper
