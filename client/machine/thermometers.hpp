#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "client/machine/background_command.hpp"
#include "client/machine/machine.hpp"

namespace pulsegrid::client {

/// Reads hwmon and, for NVIDIA's driver, NVML through nvidia-smi, so that no driver is loaded here.
class Thermometers {
 public:
  /// `root` is the folder that holds sys and usr.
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

}  // namespace pulsegrid::client
