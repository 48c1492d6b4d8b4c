#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client/machine/background_command.hpp"
#include "client/machine/machine.hpp"

namespace pulsegrid::client {

// `root` is the folder that holds dev, sys and usr.

bool is_on_battery(const std::filesystem::path& root);

/// Reads hwmon and, for NVIDIA's driver, NVML through nvidia-smi, so that no driver is loaded here.
class Thermometers {
 public:
  explicit Thermometers(std::filesystem::path root) : root_(std::move(root)) {}

  /// Empty if it has no sensor. A card of unknown address counts as its vendor's hottest.
  std::optional<double> temperature_c(const Processor& processor, double now_s);

 private:
  struct Reading {
    std::string gpu_type;
    std::string pci_address;
    double temperature_c;
  };

  void read_hwmon();
  void poll_nvml(double now_s);

  std::filesystem::path root_;
  std::vector<Reading> hwmon_;
  std::vector<Reading> nvml_;
  double next_hwmon_s_ = 0;
  double next_nvml_s_ = 0;
  std::optional<BackgroundCommand> nvidia_smi_;
};

/// Notices the volunteer at a terminal, and at those keyboards and mice that we may read.
class Activity {
 public:
  explicit Activity(std::filesystem::path root) : root_(std::move(root)) {}

  /// The time since the last input. It is known only from the first call on.
  double still_for_s(double now_s);
  [[nodiscard]] bool sees_input_devices() const { return !inputs_.empty(); }

 private:
  bool terminals_were_read();
  bool inputs_have_events();

  std::filesystem::path root_;
  std::map<std::filesystem::path, std::time_t> terminal_reads_unix_s_;
  std::map<std::filesystem::path, FileDescriptor> inputs_;
  double last_input_s_ = -1e18;
};

}  // namespace pulsegrid::client
