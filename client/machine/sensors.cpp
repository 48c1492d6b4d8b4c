#include "client/machine/sensors.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>

#include "common/error.hpp"
#include "common/text.hpp"

namespace pulsegrid::client {
namespace {

namespace fs = std::filesystem;

constexpr double hwmon_interval_s = 1;
constexpr double nvml_interval_s = 5;
constexpr double nvml_deadline_s = 30;

std::vector<fs::path> entries_of(const fs::path& folder, std::string_view prefix = {}) {
  std::vector<fs::path> paths;
  std::error_code absent;
  for (fs::directory_iterator entry(folder, absent), end; entry != end; entry.increment(absent)) {
    if (entry->path().filename().string().starts_with(prefix)) paths.push_back(entry->path());
  }
  return paths;
}

std::string first_line(const fs::path& path) {
  std::string line;
  std::getline(std::ifstream(path), line);
  return line;
}

/// nvidia-smi gives the domain eight digits and the kernel four, and they differ in case.
bool is_same_address(const std::string& first, const std::string& second) {
  const auto length = std::min(first.size(), second.size());
  return ::strcasecmp(first.c_str() + first.size() - length, second.c_str() + second.size() - length) == 0;
}

}  // namespace

bool is_on_battery(const fs::path& root) {
  bool is_discharging = false;
  for (const auto& supply : entries_of(root / "sys/class/power_supply")) {
    if (first_line(supply / "scope") == "Device") continue;  // A wireless mouse, say.
    if (first_line(supply / "online") == "1") return false;
    is_discharging = is_discharging || first_line(supply / "status") == "Discharging";
  }
  return is_discharging;
}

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
    const auto type = gpu_types.find(first_line(chip / "name"));
    if (type == gpu_types.end()) continue;
    std::error_code unknown;
    const auto address = fs::read_symlink(chip / "device", unknown).filename();
    for (const auto& file : entries_of(chip, "temp")) {
      if (!file.string().ends_with("_input")) continue;
      if (const auto milli_c = parse_number(first_line(file)))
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

double Activity::still_for_s(double now_s) {
  if (terminals_were_read()) last_input_s_ = now_s;
  if (inputs_have_events()) last_input_s_ = now_s;
  return now_s - last_input_s_;
}

/// Only a change of the access time counts, so that the clock's setting does not.
bool Activity::terminals_were_read() {
  auto terminals = entries_of(root_ / "dev/pts");
  for (int console = 1; console <= 6; ++console)
    terminals.push_back(root_ / fmt::format("dev/tty{}", console));
  bool were_read = false;
  for (const auto& path : terminals) {
    struct stat status {};
    if (path.filename() == "ptmx" || ::stat(path.c_str(), &status) != 0) continue;
    auto& last_unix_s = terminal_reads_unix_s_.try_emplace(path, status.st_atime).first->second;
    if (std::exchange(last_unix_s, status.st_atime) != status.st_atime) were_read = true;
  }
  return were_read;
}

/// The events are thrown away unseen.
bool Activity::inputs_have_events() {
  for (const auto& path : entries_of(root_ / "dev/input/by-path")) {
    const bool is_for_hands =
        path.string().ends_with("-event-kbd") || path.string().ends_with("-event-mouse");
    if (!is_for_hands || inputs_.contains(path)) continue;
    if (FileDescriptor file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)); file)
      inputs_[path] = std::move(file);
  }
  bool have_events = false;
  for (auto input = inputs_.begin(); input != inputs_.end();) {
    std::array<char, 1 << 16> events;
    const ssize_t count = ::read(input->second.get(), events.data(), events.size());
    have_events = have_events || count > 0;
    input = count < 0 && errno == ENODEV ? inputs_.erase(input) : std::next(input);
  }
  return have_events;
}

}  // namespace pulsegrid::client
