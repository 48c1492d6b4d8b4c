#include "app/tool/progress_bar.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "common/wording.hpp"

namespace pulsegrid {
namespace {

constexpr std::string_view clear_line = "\r\033[K";

}  // namespace

ProgressBar::~ProgressBar() {
  if (is_on_screen_) std::fputs(clear_line.data(), stderr);
}

void ProgressBar::skip_to(double fraction_done) {
  skipped_ += std::max(0.0, fraction_done - done_);
  show(fraction_done);
}

void ProgressBar::show(double fraction_done) {
  static const bool is_terminal = ::isatty(STDERR_FILENO) != 0;
  done_ = std::clamp(fraction_done, done_, 1.0);
  if (done_ <= skipped_ || since_shown_.elapsed_s() < (is_terminal ? 0.2 : 10)) return;
  since_shown_ = {};
  const double left_s = since_start_.elapsed_s() * (1 - done_) / (done_ - skipped_);
  const auto figures = fmt::format("{:.0f}%, {} left", 100 * done_, duration_text(std::ceil(left_s)));
  if (!is_terminal) return fmt::print(stderr, "{}: {}\n", label_, figures);
  constexpr int width = 30;
  fmt::print(stderr, "{}{} [{:<{}}] {}", clear_line, label_,
             std::string(static_cast<std::size_t>(done_ * width), '#'), width, figures);
  is_on_screen_ = true;
}

}  // namespace pulsegrid
