#pragma once

#include <span>
#include <string>
#include <vector>

#include "common/search/result_file.hpp"

namespace pulsegrid {

struct Comparison {
  std::vector<std::string> differences;
  std::size_t near_ties = 0;
  double largest_power_difference = 0;  ///< As a fraction of the power.

  [[nodiscard]] bool agrees() const { return differences.empty(); }
};

/// Decides whether two searches found the same candidates: the same frequencies, templates and harmonics,
/// with powers within 0.1%. A few near-ties are excused, since rounding decides them: at the end of a
/// list, and between two trials that score alike at one frequency.
Comparison compare_results(std::span<const ResultRow> first, std::span<const ResultRow> second);

}  // namespace pulsegrid
