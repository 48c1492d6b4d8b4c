#include "client/machine/thermometers.hpp"

#include <strings.h>

#include <algorithm>
#include <map>

#include "common/error.hpp"
#include "common/system_state.hpp"
#include "common/text.hpp"

namespace pulsegrid::client {
namespace {

constexpr double hwmon_interval_s = 1;
constexpr double nvml_interval_s = 5;
constexpr double nvml_deadline_s = 30;

/// nvidia-smi gives the domain eight digits and the kernel four, and they differ in case.
bool is_same_address(const std::string& first, const std::string& second) {
  const auto length = std::min(first.size(), second.size());
  return ::strcasecmp(first.c_str() + first.size() - length, second.c_str() + second.size() - length) == 0;
}

}  // namespace

std::optional<double> Thermometers::temperature_c(const Processor& processor, double now_s) {
  if (now_s >= next_hwmon_s_) {
    read_hwmon();
    next_hwmon_s_ = now_s + hwmon_interval_s;
  }
  if (processor.gpu_type == "NVIDIA") poll_nvml(now_s);
  std::optional<double> hottest_c;
  for (const auto* readings : {&hwmon_, &nvml_}) {
    for (const auto& [gpu_type, pci_address, reading_c] : *readings) {
      if (gpu_type != processor.gpu_type || !is_same_address(pci_address, processor.pci_address)) continue;
      hottest_c = std::max(hottest_c.value_or(reading_c), reading_c);
    }
  }
  return hottest_c;
}

void Thermometers::read_hwmon() {
  static const std::map<std::string, std::string> gpu_types{
      {"amdgpu", "ATI"}, {"radeon", "ATI"}, {"nouveau", "NVIDIA"}, {"i915", "intel_gpu"}, {"xe", "intel_gpu"},
      {"coretemp", ""},  {"k10temp", ""},   {"zenpower", ""},      {"cpu_thermal", ""}};
  hwmon_.clear();
  for (const auto& chip : entries_of(root_ / "sys/class/hwmon")) {
    const auto type = gpu_types.find(text_of(chip / "name"));
    if (type == gpu_types.end()) continue;
    std::error_code unknown;
    const auto address = std::filesystem::read_symlink(chip / "device", unknown).filename();
    for (const auto& file : entries_of(chip, "temp")) {
      if (!file.string().ends_with("_input")) continue;
      if (const auto milli_c = parse_number(text_of(file)))
        hwmon_.push_back({type->second, address, *milli_c / 1000});
    }
  }
}

void Thermometers::poll_nvml(double now_s) {
  if (now_s < next_nvml_s_) return;
  std::optional<std::string> table;
  try {
    if (!nvidia_smi_) {
      nvidia_smi_.emplace(
          std::vector<std::string>{root_ / "usr/bin/env", "nvidia-smi",
                                   "--query-gpu=pci.bus_id,temperature.gpu", "--format=csv,noheader,nounits"},
          now_s + nvml_deadline_s);
    }
    table = nvidia_smi_->poll(now_s);
    if (nvidia_smi_->is_overdue()) nvml_.clear();
    if (!table) return;
    next_nvml_s_ = now_s + nvml_interval_s;
  } catch (const Error&) {
    next_nvml_s_ = now_s + nvml_deadline_s;  // The status says that there is no sensor.
  }
  nvidia_smi_.reset();
  nvml_.clear();
  const auto text = table.value_or("");
  for (const auto line : split_lines(text)) {
    const auto words = split_words(line, ", ");
    if (words.size() != 2) continue;
    if (const auto reading_c = parse_number(words[1]))
      nvml_.push_back({"NVIDIA", std::string(words[0]), *reading_c});
  }
}

}  // namespace pulsegrid::client
