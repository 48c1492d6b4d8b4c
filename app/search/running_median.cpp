#include "app/search/running_median.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <vector>

// A stretch of values is sorted once. The window is then a set of ranks, one bit each, and its median moves
// by at most one member a step. That is several times quicker than the two heaps of gsl_movstat_median.

namespace pulsegrid {
namespace {

constexpr std::size_t windows_per_stretch = 8;

/// A value's bits, which order like the value, above its position.
using Entry = std::uint64_t;

void sort_by_value(std::vector<Entry>& entries, std::vector<Entry>& scratch) {
  constexpr int digit_bits = 8;
  scratch.resize(entries.size());
  for (int shift = 32; shift < 64; shift += digit_bits) {
    const auto digit = [shift](Entry entry) { return (entry >> shift) % (1U << digit_bits); };
    std::array<std::uint32_t, 1U << digit_bits> starts{};
    for (const Entry entry : entries) ++starts[digit(entry)];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    for (const Entry entry : entries) scratch[starts[digit(entry)]++] = entry;
    entries.swap(scratch);
  }
}

class RankSet {
 public:
  explicit RankSet(std::size_t ranks) : words_(ranks / 64 + 1) {}

  void toggle(std::uint32_t rank) { words_[rank / 64] ^= std::uint64_t{1} << (rank % 64); }

  /// The first member from `rank` on, which must exist.
  [[nodiscard]] std::uint32_t at_or_after(std::uint32_t rank) const {
    while (words_[rank / 64] >> (rank % 64) == 0) rank = (rank | 63) + 1;
    return rank + std::countr_zero(words_[rank / 64] >> (rank % 64));
  }

  /// The last member up to `rank`, which must exist.
  [[nodiscard]] std::uint32_t at_or_before(std::uint32_t rank) const {
    while (words_[rank / 64] << (63 - rank % 64) == 0) rank = (rank & ~63U) - 1;
    return rank - std::countl_zero(words_[rank / 64] << (63 - rank % 64));
  }

 private:
  std::vector<std::uint64_t> words_;
};

void slide(std::span<const Entry> sorted, std::span<const std::uint32_t> ranks, std::size_t window,
           std::span<float> medians) {
  const auto value_at = [&](std::uint32_t rank) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(sorted[rank] >> 32));
  };
  RankSet members(ranks.size());
  for (std::size_t i = 0; i + 1 < window; ++i) members.toggle(ranks[i]);

  const std::size_t wanted_below = (window - 1) / 2;
  std::uint32_t middle = 0;
  std::size_t below = 0;  // Members with a rank under `middle`.
  for (std::size_t j = 0; j < medians.size(); ++j) {
    const std::uint32_t entering = ranks[j + window - 1];
    members.toggle(entering);
    below += entering < middle ? 1 : 0;
    for (; below > wanted_below; --below) middle = members.at_or_before(middle - 1);
    for (; below < wanted_below; ++below) middle = members.at_or_after(middle) + 1;
    middle = members.at_or_after(middle);
    const std::uint32_t upper = window % 2 == 0 ? members.at_or_after(middle + 1) : middle;
    medians[j] = 0.5F * (value_at(middle) + value_at(upper));
    members.toggle(ranks[j]);
    below -= ranks[j] < middle ? 1 : 0;
  }
}

}  // namespace

void running_median(std::span<const float> values, std::size_t window, std::span<float> medians) {
  const std::size_t stretch = std::max<std::size_t>(windows_per_stretch * window, 1024);
  std::vector<Entry> entries;
  std::vector<Entry> scratch;
  std::vector<std::uint32_t> ranks;
  for (std::size_t start = 0; start < medians.size(); start += stretch) {
    const auto outputs = medians.subspan(start, std::min(stretch, medians.size() - start));
    entries.resize(outputs.size() + window - 1);
    for (std::size_t i = 0; i < entries.size(); ++i) {
      entries[i] = Entry{std::bit_cast<std::uint32_t>(values[start + i])} << 32 | i;
    }
    sort_by_value(entries, scratch);
    ranks.resize(entries.size());
    for (std::uint32_t rank = 0; rank < entries.size(); ++rank)
      ranks[static_cast<std::uint32_t>(entries[rank])] = rank;
    slide(entries, ranks, window, outputs);
  }
}

}  // namespace pulsegrid
