#pragma once

#include <algorithm>
#include <cmath>

namespace pulsegrid::client {

/// Where a processor with a percentage stands in its round of working and resting.
struct DutyCycle {
  /// A wrapper takes about 0.1 s to obey, and a GPU goes on with what it was given, so a shorter round would
  /// be unfair and a shorter slice lost.
  static constexpr double shortest_round_s = 2;
  static constexpr double shortest_slice_s = 0.4;

  DutyCycle(int percent, double now_s) {
    if (percent <= 0 || percent >= 100) return;
    const double part = percent / 100.0;
    const double round_s = std::max(shortest_round_s, shortest_slice_s / std::min(part, 1 - part));
    const double phase_s = std::fmod(now_s, round_s);
    is_working = phase_s < part * round_s;
    next_change_s = now_s - phase_s + (is_working ? part * round_s : round_s);
  }

  bool is_working = true;
  double next_change_s = HUGE_VAL;
};

}  // namespace pulsegrid::client
