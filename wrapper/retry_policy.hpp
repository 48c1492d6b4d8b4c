#pragma once

#include <chrono>

#include "common/process.hpp"

namespace pulsegrid::wrapper {

/// Decides whether, and when, an app that failed runs again.
class RetryPolicy {
 public:
  static constexpr int max_restarts = 5;

  /// The app saved new work, so earlier failures no longer count.
  void note_progress() { restarts_ = 0; }

  /// The wait before the next run. Throws the search's final error if there is to be none.
  std::chrono::milliseconds delay_after(const ExitStatus& failure);

 private:
  int restarts_ = 0;
};

}  // namespace pulsegrid::wrapper
