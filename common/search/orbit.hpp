#pragma once

namespace pulsegrid {

/// A template: one trial circular orbit. The search is defined on these float32 values.
struct Orbit {
  float period_s = 0;
  float radius_lt_s = 0;  ///< Projected on the line of sight.
  float phase_rad = 0;

  bool operator==(const Orbit&) const = default;
};

/// The template of an isolated pulsar, as in BRP4's bank. Its period means nothing.
inline constexpr Orbit no_orbit{.period_s = 1000};

}  // namespace pulsegrid
