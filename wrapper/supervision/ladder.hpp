#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <string_view>

namespace pulsegrid::wrapper {

/// The ways to run a search, from the fastest to the safest.
enum class Rung { usual, small_batches, clfft, cpu };

/// "with smaller batches"
std::string_view describe(Rung rung);

/// Decides how, and how soon, an app that failed runs again: once the same way, then a rung higher each time.
class Ladder {
 public:
  static constexpr int max_restarts = 5;

  [[nodiscard]] Rung rung() const { return rung_; }

  /// Never moves down.
  void climb_to(Rung rung) { rung_ = std::max(rung_, rung); }

  /// The app saved new work, so earlier failures no longer count.
  void note_progress() { restarts_ = 0; }

  /// The wait before the next run, or nothing if there is to be none.
  std::optional<std::chrono::milliseconds> note_failure();

 private:
  Rung rung_ = Rung::usual;
  int restarts_ = 0;
};

}  // namespace pulsegrid::wrapper
