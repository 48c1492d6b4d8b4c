#include "server-stub/validation/plausibility.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "common/search/significance.hpp"

namespace pulsegrid::server {
namespace {

/// Near underflow the app's chance has too few digits to check.
constexpr double saturated_score = 300;

bool score_fits_sigma(const ResultRow& row) {
  if (row.sigma <= 0 || row.score > max_score) return false;
  const double expected = std::min(score_of_sigma(row.sigma, row.harmonics), saturated_score);
  // Both columns may be rounded to six digits.
  return std::abs(std::min(row.score, saturated_score) - expected) <= 1e-4 * (1 + expected);
}

const char* find_fault(const ResultRow& row, double bin, const FrequencyGrid& grid,
                       const TemplateKeys& bank) {
  // A frequency is printed to 12 decimals.
  if (std::abs(row.frequency_hz - bin / grid.padded_duration_s) > 1e-12)
    return "is not on the frequency grid";
  if (bin < grid.first_bin || bin >= grid.first_bin + grid.bins) return "is outside the searched frequencies";
  if (!has_template(bank, row)) return "has a template that is not in the bank";
  if (!score_fits_sigma(row)) return "has a score that does not follow from its sigma";
  return nullptr;
}

}  // namespace

double score_of_sigma(double sigma, int harmonics) {
  return -log_noise_chance(std::min(sigma * std::sqrt(harmonics), 1e6), harmonics, 0) * std::numbers::log10e;
}

std::string find_impossibility(std::span<const ResultRow> rows, const FrequencyGrid& grid,
                               const TemplateKeys& bank) {
  std::vector<double> bins;
  bins.reserve(rows.size());
  for (const auto& row : rows) {
    const double bin = std::round(row.frequency_hz * grid.padded_duration_s);
    const char* fault = find_fault(row, bin, grid, bank);
    if (fault == nullptr && !bins.empty() && row.score > rows[bins.size() - 1].score)
      fault = "is out of order";
    if (fault != nullptr) return fmt::format("a candidate {}", fault);
    bins.push_back(bin);
  }
  std::ranges::sort(bins);
  return std::ranges::adjacent_find(bins) == bins.end() ? "" : "two candidates have the same frequency";
}

}  // namespace pulsegrid::server
