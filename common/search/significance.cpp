#include "common/search/significance.hpp"

#include <cmath>
#include <numbers>

namespace pulsegrid {
namespace {

double log_gaussian_tail(double z) {
  constexpr double erfc_underflows = 35;
  if (z < erfc_underflows) return std::log(std::erfc(z / std::numbers::sqrt2) / 2);
  return -z * z / 2 - std::log(z * std::sqrt(2 * std::numbers::pi));
}

}  // namespace

double log_noise_chance(double power, int harmonics, double window_cells) {
  if (window_cells > 0) {
    // A median of n powers scatters like a gamma variate of shape n ln(2)^2, which makes one power's tail
    // (1 + x / shape)^-shape. A sum's harmonics each have their own median, and so average some of that away.
    const double shape = window_cells * std::numbers::ln2 * std::numbers::ln2 * (harmonics + 1) / 2;
    power = shape * std::log1p(power / shape);
  }
  double series = 1;
  for (int k = harmonics - 1; k > 0; --k) series = 1 + series * power / k;
  return std::log(series) - power;
}

double equivalent_sigma(double log_chance) {
  if (log_chance >= -std::numbers::ln2) return 0;
  double low = 0;
  double high = std::sqrt(-2 * log_chance);
  for (int step = 0; step < 50; ++step) {
    const double middle = (low + high) / 2;
    (log_gaussian_tail(middle) > log_chance ? low : high) = middle;
  }
  return low;
}

}  // namespace pulsegrid
