#pragma once

namespace pulsegrid::client {

/// When something that failed may be tried again, on the steady clock.
struct Backoff {
  static constexpr double first_wait_s = 2;
  static constexpr double longest_wait_s = 1800;

  int failures = 0;  ///< In a row.
  double until_s = 0;

  /// Doubles the wait, up to the longest, and takes up to half off so that hosts do not return in step.
  void fail(double now_s);
  [[nodiscard]] bool is_over(double now_s) const { return now_s >= until_s; }
};

}  // namespace pulsegrid::client
