#pragma once

#include <optional>

namespace pulsegrid {

/// The circular orbits that a bank is for, as one series sees them. The defaults are BRP4's.
struct BankRegion {
  double duration_s = 268;        ///< Of the series, without padding.
  double max_frequency_hz = 400;  ///< The highest harmonic that must stay coherent.
  double min_period_s = 660;
  std::optional<double> max_period_s;  ///< Empty for every orbit that still smears a signal.
  double max_companion_mass = 1.6;     ///< Solar masses.
  double min_pulsar_mass = 1.2;        ///< Solar masses.
  double alpha = 0.5;                  ///< The largest sine of the inclination at those masses.

  /// The projected radius of the widest orbit of this period, by Kepler's third law.
  [[nodiscard]] double max_radius_lt_s(double period_s) const;

  /// `max_period_s`, or else the period beyond which no orbit costs a search without orbits 5% of the power.
  [[nodiscard]] double longest_period_s() const;
};

/// A region that is empty, impossible or beyond the limits in docs/banks.md is bad input.
void check_region(const BankRegion& region);

}  // namespace pulsegrid
