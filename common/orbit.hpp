#pragma once

namespace pulsegrid {

/// A template: one trial circular orbit. The search is defined on these float32 values.
struct Orbit {
  float period_s = 0;
  float radius_lt_s = 0;  ///< Projected on the line of sight.
  float phase_rad = 0;

  bool operator==(const Orbit&) const = default;
};

}  // namespace pulsegrid
