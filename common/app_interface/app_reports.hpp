#pragma once

// What pulsegrid-app tells the programs that run it, as JSON.

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace pulsegrid {

inline constexpr std::uint32_t nvidia_vendor_id = 0x10DE;
inline constexpr std::uint32_t amd_vendor_id = 0x1002;
inline constexpr std::uint32_t intel_vendor_id = 0x8086;

struct DeviceInfo {
  unsigned index = 0;  ///< The number for -D. GPUs come first, each kind in the drivers' order.
  bool is_gpu = false;
  std::string name;
  std::string vendor;
  std::uint32_t vendor_id = 0;  ///< For a GPU, its PCI vendor.
  std::string platform_name;
  std::string platform_vendor;
  std::string platform_version;
  std::string device_version;  ///< "OpenCL 3.0 CUDA"
  std::string driver_version;
  std::string extensions;
  std::uint64_t global_memory_bytes = 0;
  std::uint64_t max_allocation_bytes = 0;
  std::uint64_t local_memory_bytes = 0;
  std::uint64_t max_work_group_size = 0;
  std::uint32_t compute_units = 0;
  std::uint32_t clock_mhz = 0;
  std::string pci_address;  ///< "0000:01:00.0"; empty, like the UUID, if the driver does not tell.
  std::string uuid;

  // Only the wrapper's doctor fills in the rest.
  std::string driver;         ///< Its library; empty if it is reached through the loader.
  unsigned driver_index = 0;  ///< Among that driver's devices.
  std::string backend;        ///< The one that passed the self-test.
  std::string problem;        ///< Why it must not be used, if so.

  [[nodiscard]] bool is_usable_gpu() const { return is_gpu && problem.empty(); }
};

/// Something wrong with a driver or the machine.
struct Finding {
  std::string code;  ///< docs/troubleshooting.md lists them.
  std::string cause;
  std::string remedy;
};

struct DriverReport {
  std::string library;
  std::string named_by;  ///< Its .icd file, or a variable.
  bool works = false;
  std::uint64_t device_count = 0;
  std::vector<Finding> findings;
};

/// The answer of `pulsegrid-app --list-devices` and of `pulsegrid-wrapper doctor --json`.
struct DeviceList {
  std::vector<DeviceInfo> devices;
  std::string problem;  ///< Why there are none, if so; from doctor, why there is no usable GPU.

  // Only doctor fills in the rest.
  std::string loader;
  std::vector<DriverReport> drivers;
  std::vector<Finding> findings;  ///< Those that are no one driver's.
};

/// The answer of `pulsegrid-app FLAGS --describe`, which checks every input and searches nothing.
struct WorkNeeds {
  std::uint64_t series = 0;
  std::uint64_t templates = 0;
  double operations = 0;  ///< Floating-point operations of a plain search, for estimates and credit.
  std::uint64_t host_memory_bytes = 0;        ///< On the cpu backend with one thread, or beside a GPU.
  std::uint64_t device_memory_bytes = 0;      ///< The least that the opencl backend runs in.
  std::uint64_t device_allocation_bytes = 0;  ///< Its largest buffer.
};

/// An entry of `each_series` in the answer of `pulsegrid-app --describe`.
struct SeriesFacts {
  std::string source;
  double start_mjd = 0;
  double dispersion_measure = 0;
  double sample_time_s = 0;
  double duration_s = 0;
  double padded_duration_s = 0;  ///< A bin is 1 / this wide.
  std::uint32_t first_bin = 0;
  std::uint32_t searched_bins = 0;  ///< Of the fundamental, from first_bin on.
  WorkNeeds needs;                  ///< Of this series alone.
};

/// A line written to `pulsegrid-app --progress-fd N`, several times a second and at each checkpoint.
struct Progress {
  std::uint64_t series = 0;           ///< The one being searched, from 0.
  std::uint64_t templates_done = 0;   ///< Over all series, earlier runs included.
  std::uint64_t templates_saved = 0;  ///< Those of them that a restart would not redo.
  std::uint64_t templates_total = 0;
};

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the library's macros name them.
void to_json(nlohmann::json& json, const DeviceInfo& value);
void from_json(const nlohmann::json& json, DeviceInfo& value);
void to_json(nlohmann::json& json, const Finding& value);
void from_json(const nlohmann::json& json, Finding& value);
void to_json(nlohmann::json& json, const DriverReport& value);
void from_json(const nlohmann::json& json, DriverReport& value);
void to_json(nlohmann::json& json, const DeviceList& value);
void from_json(const nlohmann::json& json, DeviceList& value);
void to_json(nlohmann::json& json, const WorkNeeds& value);
void from_json(const nlohmann::json& json, WorkNeeds& value);
void to_json(nlohmann::json& json, const SeriesFacts& value);
void from_json(const nlohmann::json& json, SeriesFacts& value);
void to_json(nlohmann::json& json, const Progress& value);
void from_json(const nlohmann::json& json, Progress& value);
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace pulsegrid
