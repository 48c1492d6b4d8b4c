#pragma once

#include "common/app_interface/app_reports.hpp"

namespace pulsegrid {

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

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the library's macros name them.
void to_json(nlohmann::json& json, const SeriesFacts& value);
void from_json(const nlohmann::json& json, SeriesFacts& value);
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace pulsegrid
