#pragma once

#include <string>

#include "common/stopwatch.hpp"

namespace pulsegrid {

/// Shows a long step's progress and time left on standard error: as a bar in a terminal, and otherwise as a
/// line now and then.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label) : label_(std::move(label)) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(double fraction_done);
  /// Like show(), for work that an earlier run did, which says nothing of the speed.
  void skip_to(double fraction_done);

 private:
  std::string label_;
  Stopwatch since_start_;
  Stopwatch since_shown_;
  double done_ = 0;
  double skipped_ = 0;
  bool is_on_screen_ = false;
};

}  // namespace pulsegrid
