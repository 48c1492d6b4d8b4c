#pragma once

#include <functional>
#include <optional>

#include "common/app_interface/app_reports.hpp"
#include "common/process.hpp"
#include "wrapper/drivers/installed_drivers.hpp"

namespace pulsegrid::wrapper {

struct ProbeSettings {
  double deadline_s = 45;  ///< For a driver's list. Waking several idle cards can take tens of seconds.
  bool retest = false;     ///< Run even the self-tests that have been passed before.
  std::function<bool()> is_cancelled;
};

/// Finds out what the drivers offer, each through a child of its own. If cancelled it throws
/// ExitCode::interrupted.
class Prober {
 public:
  explicit Prober(ProbeSettings settings);

  /// Lists every driver's devices, self-tests the GPUs, and says what is wrong.
  [[nodiscard]] DeviceList probe() const;

  /// What probe() last found, if nothing that it depends on has visibly changed. Starts no process.
  [[nodiscard]] std::optional<DeviceList> recall() const;

  /// Sets the device's backend, or else its problem, and returns what failed. A pass is remembered.
  std::optional<Finding> self_test(DeviceInfo& device) const;

  /// Makes the device pass its self-test again before the next search.
  void distrust(const DeviceInfo& device) const;

  /// Names a device, its driver and our app in the cache.
  [[nodiscard]] std::string key_of(const DeviceInfo& device) const;

  /// Runs pulsegrid-app with one driver.
  [[nodiscard]] CapturedRun run_app(const std::string& library, std::vector<std::string> arguments,
                                    double deadline_s) const;

 private:
  void add_driver(const InstalledDriver& driver, DeviceList& list) const;
  [[nodiscard]] std::string list_key() const;

  ProbeSettings settings_;
  std::filesystem::path app_;
};

}  // namespace pulsegrid::wrapper
