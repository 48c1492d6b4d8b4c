#pragma once

// Settings and a bank that fit a recording, wherever the user gave none.

#include <optional>
#include <vector>

#include "app/bank/bank.hpp"
#include "app/tool/search/recording.hpp"
#include "common/search_settings.hpp"

namespace pulsegrid {

struct Wishes {
  std::optional<double> min_frequency_hz;
  std::optional<double> max_frequency_hz;
  std::optional<double> padding;
  std::optional<double> min_orbit_s;
};

SearchSettings fit_settings(const Recording& recording, const Wishes& wishes);

/// BRP4's region, without the tightest orbits if the recording is so long that they would take too many
/// templates.
BankRequest fit_bank(const Recording& recording, const SearchSettings& settings, const Wishes& wishes);

}  // namespace pulsegrid
