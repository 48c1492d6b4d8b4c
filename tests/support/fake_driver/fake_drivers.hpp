#pragma once

#include <map>
#include <string>
#include <vector>

#include "tests/support/fake_driver/setup.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::test {

/// A folder of fake OpenCL drivers, which compute on PoCL and pose as GPUs:
///
///     FakeDrivers drivers;
///     drivers.install("nvidia", {.gpus = {{"First", 1}, {"Second", 2}}});
///     run_and_capture({.arguments = ..., .environment = drivers.environment()}, ...);
class FakeDrivers {
 public:
  /// `pulsegrid simulate --samples`, and search flags, for the self-test's shape. Any other costs PoCL
  /// seconds.
  static constexpr const char* compiled_samples = "50021";
  static inline const std::vector<std::string> compiled_flags{"-f", "400", "-P", "3", "-B", "301"};

  FakeDrivers();

  /// Adds a driver with its .icd file, or sets it up afresh and empties its log. Returns its library.
  std::string install(const std::string& name, const fake::Setup& setup = {}) const;
  void uninstall(const std::string& name) const;

  /// Shows a program these drivers alone, and gives it a cache of its own but for PoCL's compiled kernels.
  [[nodiscard]] std::map<std::string, std::string> environment() const;

  /// How often a driver logged this event: "load", "open NAME_OF_GPU", or "fault INDEX" when one struck.
  [[nodiscard]] std::size_t count(const std::string& name, std::string_view event) const;

  /// Holds the .icd files.
  [[nodiscard]] std::filesystem::path vendors_folder() const { return folder_.path() / "vendors"; }

 private:
  ScratchFolder folder_;
};

}  // namespace pulsegrid::test
