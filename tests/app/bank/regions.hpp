#pragma once

#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "app/bank/region.hpp"
#include "common/search/orbit.hpp"

namespace pulsegrid::test {

/// Small regions of every shape.
inline const std::array<BankRegion, 7> small_regions{{
    {.duration_s = 45},                                                  // A few templates in a line.
    {.duration_s = 150},                                                 // A sheet.
    {.duration_s = 700, .max_frequency_hz = 12},                         // A solid.
    {.duration_s = 6000, .max_frequency_hz = 1.2},                       // Many faint orbits in the series.
    {.duration_s = 1000, .max_frequency_hz = 10, .max_period_s = 661},   // One period.
    {.duration_s = 1000, .max_frequency_hz = 3e5, .min_period_s = 1e6},  // Orbits far longer than the series.
    {.duration_s = 2, .max_frequency_hz = 1500, .min_period_s = 5, .max_companion_mass = 1},
}};

/// The difference of two orbits' phases at evenly spaced times, straight from the definition.
inline std::vector<double> phase_difference(const BankRegion& region, const Orbit& a, const Orbit& b,
                                            int count) {
  constexpr double turn = 2 * std::numbers::pi;
  std::vector<double> phases;
  for (int i = 0; i < count; ++i) {
    const double time_s = region.duration_s * (i + 0.5) / count;
    const auto delay_s = [&](const Orbit& orbit) {
      return orbit.radius_lt_s * std::sin(turn * time_s / orbit.period_s + orbit.phase_rad);
    };
    phases.push_back(turn * region.max_frequency_hz * (delay_s(a) - delay_s(b)));
  }
  return phases;
}

/// Subtracts the least-squares line, and returns the variance that is left.
inline double remove_line(std::vector<double>& phases) {
  const auto count = static_cast<double>(phases.size());
  const auto place = [&](std::size_t i) { return static_cast<double>(i) - (count - 1) / 2; };
  double mean = 0;
  double slope = 0;
  for (std::size_t i = 0; i < phases.size(); ++i) {
    mean += phases[i] / count;
    slope += phases[i] * place(i) * 12 / (count * (count * count - 1));
  }
  double variance = 0;
  for (std::size_t i = 0; i < phases.size(); ++i) {
    phases[i] -= mean + slope * place(i);
    variance += phases[i] * phases[i] / count;
  }
  return variance;
}

}  // namespace pulsegrid::test
