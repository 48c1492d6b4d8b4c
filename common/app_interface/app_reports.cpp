#include "common/app_interface/app_reports.hpp"

#include <nlohmann/json.hpp>

// NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT without `inline`, so that the header needs only
// json_fwd.hpp.
#define DEFINE_JSON(Type, ...)                                                              \
  void to_json(nlohmann::json& nlohmann_json_j, const Type& nlohmann_json_t) {              \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, __VA_ARGS__))                \
  }                                                                                         \
  void from_json(const nlohmann::json& nlohmann_json_j, Type& nlohmann_json_t) {            \
    const Type nlohmann_json_default_obj;                                                   \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM_WITH_DEFAULT, __VA_ARGS__)) \
  }

namespace pulsegrid {

// NOLINTBEGIN(bugprone-macro-parentheses)
DEFINE_JSON(DeviceInfo, index, is_gpu, name, vendor, vendor_id, platform_name, platform_vendor,
            platform_version, device_version, driver_version, extensions, global_memory_bytes,
            max_allocation_bytes, local_memory_bytes, max_work_group_size, compute_units, clock_mhz,
            pci_address, uuid, driver, driver_index, backend, problem)
DEFINE_JSON(Finding, code, cause, remedy)
DEFINE_JSON(DriverReport, library, named_by, works, device_count, findings)
DEFINE_JSON(DeviceList, devices, problem, loader, drivers, findings)
DEFINE_JSON(WorkNeeds, series, templates, operations, host_memory_bytes, device_memory_bytes,
            device_allocation_bytes)
DEFINE_JSON(SeriesFacts, source, start_mjd, dispersion_measure, sample_time_s, duration_s, padded_duration_s,
            first_bin, searched_bins, needs)
DEFINE_JSON(Progress, series, templates_done, templates_saved, templates_total)
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace pulsegrid
