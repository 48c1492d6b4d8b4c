#include "common/search/result_compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace pulsegrid {
namespace {

constexpr double power_tolerance = 1e-3;
constexpr double score_tolerance = 3e-3;  // A score grows faster than its power.
constexpr double orbit_tolerance = 1e-6;
constexpr double frequency_tolerance_hz = 1e-9;
constexpr double saturated_score = 300;  // Near underflow a chance has too few digits to compare.
constexpr double noise_score = 11;       // The threshold of -A 0.001 in the longest spectrum.

double difference(double a, double b) {
  return a == b ? 0 : std::abs(a - b) / std::max(std::abs(a), std::abs(b));
}

bool scores_agree(const ResultRow& a, const ResultRow& b) {
  return difference(a.score, b.score) <= score_tolerance || std::min(a.score, b.score) > saturated_score;
}

bool same_trial(const ResultRow& a, const ResultRow& b) {
  return a.harmonics == b.harmonics &&
         std::max({difference(a.period_s, b.period_s), difference(a.radius_lt_s, b.radius_lt_s),
                   difference(a.phase_rad, b.phase_rad)}) <= orbit_tolerance;
}

/// Whether rounding could have moved `row` off the end of its list. That is where the list is cut off, or
/// where noise meets the threshold; a strong candidate that merely happens to come last is no tie.
bool ties_with_last(const ResultRow& row, std::span<const ResultRow> rows) {
  const ResultRow& last = rows.back();
  return (rows.size() == max_result_rows || last.score < noise_score) &&
         difference(row.score, last.score) <= score_tolerance &&
         (row.score < max_score || difference(row.sigma, last.sigma) <= power_tolerance);
}

const ResultRow* find_frequency(std::span<const ResultRow> rows, const ResultRow& wanted) {
  const auto found = std::ranges::find_if(rows, [&](const ResultRow& row) {
    return std::abs(row.frequency_hz - wanted.frequency_hz) <= frequency_tolerance_hz;
  });
  return found == rows.end() ? nullptr : &*found;
}

void note_unmatched(std::span<const ResultRow> ours, std::span<const ResultRow> theirs, const char* side,
                    Comparison& comparison) {
  for (const auto& row : ours) {
    if (find_frequency(ours, row) != &row) {
      comparison.differences.push_back(fmt::format("{} Hz is twice in the {}", row.frequency_hz, side));
    } else if (find_frequency(theirs, row) == nullptr) {
      if (ties_with_last(row, ours) && !theirs.empty()) {
        ++comparison.near_ties;
      } else {
        comparison.differences.push_back(
            fmt::format("{} Hz (score {:g}) is only in the {}", row.frequency_hz, row.score, side));
      }
    }
  }
}

void compare_rows(const ResultRow& a, const ResultRow& b, Comparison& comparison) {
  const double power_difference = a.harmonics == b.harmonics ? difference(a.sigma, b.sigma) : 0;
  comparison.largest_power_difference = std::max(comparison.largest_power_difference, power_difference);
  if (power_difference > power_tolerance || !scores_agree(a, b)) {
    comparison.differences.push_back(
        fmt::format("{} Hz has sigma {:g} and score {:g} in the first, {:g} and {:g} in the second",
                    a.frequency_hz, a.sigma, a.score, b.sigma, b.score));
  } else if (!same_trial(a, b)) {
    ++comparison.near_ties;
  }
}

}  // namespace

Comparison compare_results(std::span<const ResultRow> first, std::span<const ResultRow> second) {
  Comparison comparison;
  note_unmatched(first, second, "first", comparison);
  note_unmatched(second, first, "second", comparison);
  for (const auto& row : first) {
    if (const ResultRow* twin = find_frequency(second, row)) compare_rows(row, *twin, comparison);
  }
  if (comparison.near_ties > std::max<std::size_t>(2, first.size() / 20)) {
    comparison.differences.push_back(
        fmt::format("{} near-ties are too many for chance", comparison.near_ties));
  }
  return comparison;
}

}  // namespace pulsegrid
