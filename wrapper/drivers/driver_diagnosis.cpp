#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "common/shell_word.hpp"
#include "common/system_state.hpp"
#include "wrapper/drivers/diagnosis.hpp"
#include "wrapper/drivers/system_files.hpp"

namespace pulsegrid::wrapper {
namespace {

bool mentions(const std::string& text, const char* word) {
  return ::strcasestr(text.c_str(), word) != nullptr;
}

std::string way_to_disable(const InstalledDriver& driver) {
  return driver.named_by.ends_with(".icd") ? fmt::format("sudo mv {0} {0}.off", shell_word(driver.named_by))
         : driver.named_by.empty()         ? "remove its package"
                                           : "unset " + driver.named_by;
}

Finding diagnose_crash(const InstalledDriver& driver, const CapturedRun& run, const DeviceList& list) {
  const std::string loader = describe_loader();
  return {run.timed_out ? "driver_hangs" : "driver_crashes",
          fmt::format("{}\nThe loader in use is {}", list.problem, loader.empty() ? "none" : loader),
          mentions(list.problem, "ti-mctd")
              ? "start TI's helper daemon: sudo systemctl enable --now ti-mct-daemon"
              : "do what the driver asks, or update it; to keep it from other programs: " +
                    way_to_disable(driver)};
}

Finding diagnose_emptiness(const InstalledDriver& driver, const DeviceList& list) {
  const bool has_display = !variable("DISPLAY").empty() || !variable("WAYLAND_DISPLAY").empty();
  // AMD's drivers from before ROCm reached the card through X, and say nothing when they cannot.
  const bool is_catalyst =
      mentions(driver.library, "amdocl") && !text_of(system_path("/proc/ati/major")).empty();
  if (!has_display &&
      (is_catalyst || mentions(list.problem, "display") || mentions(list.problem, "X server"))) {
    return {"needs_display", "this driver wants a display, and DISPLAY is not set: " + list.problem,
            "at the console run: xhost +si:localuser:USER; then set DISPLAY=:0 for that user's service"};
  }
  if (mentions(driver.library, "rusticl") && variable("RUSTICL_ENABLE").empty()) {
    return {"no_devices", list.problem,
            "set RUSTICL_ENABLE=radeonsi for an AMD card, or iris for an Intel one"};
  }
  return {"no_devices", list.problem,
          "if it is the driver for your card, see the other findings or update it; if not, it does no harm"};
}

Finding diagnose_absence(const InstalledDriver& driver, const CapturedRun& run, const DeviceList& list) {
  if (run.timed_out || !run.status.succeeded()) return diagnose_crash(driver, run, list);
  if (!list.problem.starts_with("cannot load")) return diagnose_emptiness(driver, list);
  if (driver.file.empty()) {
    return {"missing_library",
            fmt::format("{} names {}, which is not installed", driver.named_by, driver.library),
            fmt::format("{}; or, if that card is gone: {}", install_advice(), way_to_disable(driver))};
  }
  if (const auto theirs = architecture_of(driver.file); !theirs.empty() && theirs != our_architecture()) {
    return {"wrong_architecture",
            fmt::format("{} is {}, and Pulsegrid is {}", driver.file.string(), theirs, our_architecture()),
            fmt::format("install the {} driver: {}", our_architecture(), install_advice())};
  }
  return {"cannot_load", list.problem, "reinstall the driver and what it depends on: " + install_advice()};
}

}  // namespace

std::string describe_loader() {
  std::vector<std::string> loaders;
  for (const char* name : {"libOpenCL.so.1", "libOpenCL.so"}) {
    for (const auto& file : find_library(name)) {
      const std::string contents = text_of(file);
      const bool is_generic = contents.find("clIcdGetPlatformIDsKHR") != std::string::npos;
      const bool is_ocl_icd = contents.find("OCL_ICD_ASSUME_ICD_EXTENSION") != std::string::npos;
      std::error_code unknown;
      const auto loader = fmt::format("{} ({})", std::filesystem::canonical(file, unknown).string(),
                                      is_ocl_icd   ? "generic, ocl-icd"
                                      : is_generic ? "generic, Khronos"
                                                   : "a vendor's own");
      if (architecture_of(file) == our_architecture() && std::ranges::count(loaders, loader) == 0) {
        loaders.push_back(loader);
      }
    }
  }
  return fmt::format("{}", fmt::join(loaders, ", which hides "));
}

std::optional<Finding> diagnose_driver(const InstalledDriver& driver, const CapturedRun& run,
                                       const DeviceList& list) {
  if (list.devices.empty()) return diagnose_absence(driver, run, list);
  if (driver.library.empty() || !driver.named_by.empty()) return std::nullopt;
  return Finding{
      "unregistered_driver",
      fmt::format("{} is installed but has no .icd file, so other programs do not see its devices; "
                  "Pulsegrid uses them all the same",
                  driver.library),
      fmt::format("sudo mkdir -p {0} && echo {1} | sudo tee {0}/gpu.icd", shell_word(icd_folder().string()),
                  shell_word(driver.library))};
}

std::optional<Finding> diagnose_figures(const DeviceInfo& device) {
  constexpr std::uint64_t most_memory_bytes = std::uint64_t{1} << 44;
  if (device.global_memory_bytes > 0 && device.global_memory_bytes <= most_memory_bytes) return std::nullopt;
  return Finding{"false_figures",
                 fmt::format("{} claims {} bytes of memory", device.name, device.global_memory_bytes),
                 "update the driver; until then, give the true amount with --device-memory"};
}

}  // namespace pulsegrid::wrapper
