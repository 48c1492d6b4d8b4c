#include "wrapper/supervision/hang_watch.hpp"

#include <algorithm>

namespace pulsegrid::wrapper {
namespace {

constexpr double longest_look_s = 0.25;
constexpr double limits_to_start = 10;

/// A device that another program takes over may slow down this much.
constexpr double slowdown_allowed = 20;

}  // namespace

void HangWatch::note_progress(const Progress& progress) {
  if (done_ == progress.templates_done) return;
  double& longest_s = is_starting_ ? longest_start_s_ : longest_step_s_;
  longest_s = std::max(longest_s, still_s_);
  const std::uint64_t bank = std::max<std::uint64_t>(1, progress.templates_total / series_);
  is_starting_ = !done_ || progress.templates_done % bank == 0;
  done_ = progress.templates_done;
  still_s_ = 0;
}

void HangWatch::pass_time(double step_s) { still_s_ += std::clamp(step_s, 0.0, longest_look_s); }

bool HangWatch::is_hung() const {
  const double while_searching_s = std::max(limit_s_, slowdown_allowed * longest_step_s_);
  const double while_starting_s =
      std::max({while_searching_s, limits_to_start * limit_s_, 2 * longest_start_s_});
  return still_s_ > (is_starting_ ? while_starting_s : while_searching_s);
}

}  // namespace pulsegrid::wrapper
