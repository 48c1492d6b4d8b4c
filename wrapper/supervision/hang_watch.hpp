#pragma once

#include <cstdint>
#include <optional>

#include "common/app_interface/app_reports.hpp"

namespace pulsegrid::wrapper {

/// Judges whether a run's count of templates has stood still for too long. It reads no clock, and is told
/// only of time in which the app could have worked.
class HangWatch {
 public:
  /// No pause shorter than `limit_s` is a hang.
  HangWatch(double limit_s, std::size_t series) : limit_s_(limit_s), series_(series) {}

  void note_progress(const Progress& progress);

  /// The wrapper looks many times a second, so a long step means that it was frozen too, and hardly counts.
  void pass_time(double step_s);

  [[nodiscard]] double still_s() const { return still_s_; }
  [[nodiscard]] bool is_hung() const;

 private:
  double limit_s_;
  std::size_t series_;
  std::optional<std::uint64_t> done_;
  bool is_starting_ = true;  ///< A series: compiling kernels and whitening come before its first template.
  double still_s_ = 0;
  double longest_step_s_ = 0;
  double longest_start_s_ = 0;
};

}  // namespace pulsegrid::wrapper
