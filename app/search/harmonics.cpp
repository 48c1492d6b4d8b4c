#include "app/search/harmonics.hpp"

#include <gsl/gsl_cdf.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "common/search/result_file.hpp"

namespace pulsegrid {
namespace {

/// At every level, the chance that noise sums to this is too small for a double.
constexpr float certain_sum = 1000;

double tail_chance(double sum, int level) {
  return sum < certain_sum ? gsl_cdf_gamma_Q(sum, harmonics_at(level), 1) : 0;
}

}  // namespace

PerLevel<float> noise_thresholds(double false_alarm, std::uint32_t bins) {
  const double chance = -std::expm1(std::log1p(-false_alarm) / bins);
  PerLevel<float> thresholds{};
  for (int level = 0; level < level_count; ++level) {
    // Bisection over the floats, which are ordered like their bits: GSL's inverse fails on tiny chances.
    std::uint32_t below = 0;
    auto above = std::bit_cast<std::uint32_t>(certain_sum);
    while (above - below > 1) {
      const std::uint32_t middle = (below + above) / 2;
      (tail_chance(std::bit_cast<float>(middle), level) > chance ? below : above) = middle;
    }
    thresholds[level] = std::bit_cast<float>(below);
  }
  return thresholds;
}

double significance(double sum, int level) {
  return std::min(max_score, -std::log10(tail_chance(sum, level)));
}

}  // namespace pulsegrid
