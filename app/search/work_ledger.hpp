#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>

namespace pulsegrid {

struct TemplateRange {
  std::size_t first = 0;
  std::size_t count = 0;
};

/// Hands out ranges of templates to workers that finish in any order.
class WorkLedger {
 public:
  WorkLedger(std::size_t first, std::size_t end) : end_(end) { hand_back({first, end - first}); }

  /// The earliest templates that nobody holds, if there are any.
  std::optional<TemplateRange> take(std::size_t most) {
    if (waiting_.empty()) return std::nullopt;
    const auto [first, count] = *waiting_.begin();
    const TemplateRange taken{first, std::min(most, count)};
    waiting_.erase(first);
    hand_back({first + taken.count, count - taken.count});
    held_[first] = taken.count;
    return taken;
  }

  void finish(TemplateRange range) { held_.erase(range.first); }

  /// Makes templates available again.
  void hand_back(TemplateRange range) {
    held_.erase(range.first);
    if (range.count > 0) waiting_[range.first] = range.count;
  }

  /// Every template before this one is finished.
  [[nodiscard]] std::size_t done() const {
    return std::min(waiting_.empty() ? end_ : waiting_.begin()->first,
                    held_.empty() ? end_ : held_.begin()->first);
  }

 private:
  std::size_t end_;
  std::map<std::size_t, std::size_t> waiting_;  ///< Counts by first template.
  std::map<std::size_t, std::size_t> held_;
};

}  // namespace pulsegrid
