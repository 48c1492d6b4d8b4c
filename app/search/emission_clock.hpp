#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "common/search/orbit.hpp"

namespace pulsegrid {

/// Tells when the light that arrives at each time left the pulsar, with the first sample at time 0 for both:
/// arrival = emission - radius * (sin(rate * emission + phase) - sin(phase)).
class EmissionClock {
 public:
  explicit EmissionClock(const Orbit& orbit)
      : rate_(2 * std::numbers::pi / orbit.period_s),
        radius_s_(orbit.radius_lt_s),
        phase_rad_(orbit.phase_rad) {}

  /// Times must come in order, as each is solved from the one before by Newton's method.
  double emission_s(double arrival_s) {
    for (int attempt = 0; attempt < 100; ++attempt) {
      const double angle = rate_ * (arrival_s + lead_s_) + phase_rad_;
      const double miss_s = radius_s_ * std::sin(angle) - start_lead_s_ - lead_s_;
      const double step_s = miss_s / std::max(0.5, 1 - radius_s_ * rate_ * std::cos(angle));
      lead_s_ += step_s;
      if (std::abs(step_s) < 1e-6) break;
    }
    return arrival_s + lead_s_;
  }

 private:
  double rate_;
  double radius_s_;
  double phase_rad_;
  double start_lead_s_ = radius_s_ * std::sin(phase_rad_);
  double lead_s_ = 0;
};

}  // namespace pulsegrid
