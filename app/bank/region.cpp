#include "app/bank/region.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/error.hpp"

namespace pulsegrid {
namespace {

constexpr double solar_mass_s = 4.925490947e-6;  // G M / c^3
constexpr double negligible_loss = 0.05;
/// Measuring an overlap takes time in proportion to the orbits in the series.
constexpr double max_orbits_in_series = 1000;
/// As a fraction of light's. The phase model is of first order in it.
constexpr double max_orbital_speed = 0.1;
/// A shorter period in a bank file would be taken for an angular velocity.
constexpr double min_orbital_period_s = 1;
constexpr double max_orbital_period_s = 1e9;

double orbital_speed(const BankRegion& region, double period_s) {
  return 2 * std::numbers::pi * region.max_radius_lt_s(period_s) / period_s;
}

}  // namespace

double BankRegion::max_radius_lt_s(double period_s) const {
  const double ratio = period_s / (2 * std::numbers::pi * (min_pulsar_mass + max_companion_mass));
  return alpha * max_companion_mass * std::cbrt(solar_mass_s * ratio * ratio);
}

double BankRegion::longest_period_s() const {
  if (max_period_s) return *max_period_s;
  // A steady acceleration a leaves an r.m.s. phase of pi f a T^2 / sqrt(180), and a falls as period^(-4/3).
  const double acceleration = 2 * std::numbers::pi * orbital_speed(*this, min_period_s) / min_period_s;
  const double phase_rad =
      std::numbers::pi * max_frequency_hz * acceleration * duration_s * duration_s / std::sqrt(180);
  return min_period_s * std::max(2.0, std::pow(phase_rad / std::sqrt(negligible_loss), 0.75));
}

void check_region(const BankRegion& region) {
  require_within("the duration in seconds", region.duration_s, 1e-6, 1e10);
  require_within("the highest frequency in Hz", region.max_frequency_hz, 1e-6, 1e8);
  require_within("the companion's mass in solar masses", region.max_companion_mass, 1e-6, 1000);
  require_within("the pulsar's mass in solar masses", region.min_pulsar_mass, 0.1, 1000);
  require_within("alpha", region.alpha, 1e-6, 1);
  require_within("the shortest period in seconds", region.min_period_s, min_orbital_period_s,
                 max_orbital_period_s);
  if (region.max_period_s) {
    require_within("the longest period in seconds", *region.max_period_s, min_orbital_period_s,
                   max_orbital_period_s);
    if (*region.max_period_s < region.min_period_s * (1 + 1e-6)) {
      throw Error(ExitCode::bad_input, "the longest period, {} s, must exceed the shortest, {} s",
                  *region.max_period_s, region.min_period_s);
    }
  }
  if (region.duration_s > max_orbits_in_series * region.min_period_s) {
    throw Error(ExitCode::bad_input,
                "a series of {} s holds more than {} orbits of {} s; raise the shortest period, in seconds",
                region.duration_s, max_orbits_in_series, region.min_period_s);
  }
  if (const double speed = orbital_speed(region, region.min_period_s); speed > max_orbital_speed) {
    throw Error(
        ExitCode::bad_input,
        "an orbit of {} s at these masses reaches {:.2g} c, over the limit of {} c; raise the shortest "
        "period, in seconds",
        region.min_period_s, speed, max_orbital_speed);
  }
}

}  // namespace pulsegrid
