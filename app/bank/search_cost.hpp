#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "app/search/backend.hpp"

namespace pulsegrid {

/// What searching one series takes.
struct SearchCost {
  std::string backend;
  double whitening_s = 0;  ///< With the backend's set-up.
  double template_s = 0;
  double total_s = 0;
};

/// Times a backend on noise of this length, with enough of the bank's templates to last part of a second.
SearchCost time_search(Backend& backend, std::span<const Orbit> bank, std::uint32_t samples,
                       double sample_time_s, const SearchSettings& settings);

}  // namespace pulsegrid
