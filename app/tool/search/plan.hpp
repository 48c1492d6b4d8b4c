#pragma once

// Settings and a bank that fit a series, wherever the user gave none.

#include <optional>

#include "app/bank/bank.hpp"
#include "common/search/search_settings.hpp"

namespace pulsegrid {

struct Wishes {
  std::optional<double> min_frequency_hz;
  std::optional<double> max_frequency_hz;
  std::optional<double> padding;
  std::optional<double> min_orbit_s;
};

SearchSettings fit_settings(std::uint32_t samples, double sample_time_s, const Wishes& wishes);

/// BRP4's region, without the tightest orbits if the series is so long that they would take too many
/// templates.
BankRequest fit_bank(double duration_s, double sample_time_s, const SearchSettings& settings,
                     const Wishes& wishes);

}  // namespace pulsegrid
