#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "app/search/harmonics.hpp"
#include "common/search/orbit.hpp"
#include "common/search/result_file.hpp"

namespace pulsegrid {

/// A harmonic sum above its threshold. kernels/harmonics.cl declares the same layout.
struct Hit {
  float sum = 0;
  std::uint32_t bin = 0;  ///< Of the fundamental.
  std::uint32_t level = 0;
  std::uint32_t orbit = 0;  ///< Its index in the bank.

  bool operator==(const Hit&) const = default;
};

/// The weakest hit that could still enter a level's list. kernels/harmonics.cl declares the same layout.
struct Floor {
  float sum = 0;
  std::uint32_t bin = 0;

  /// True for NaN too, so that broken arithmetic reaches CandidateList::add and is reported.
  [[nodiscard]] bool admits(float other_sum, std::uint32_t other_bin) const {
    return other_sum == sum ? other_bin >= bin : !(other_sum < sum);
  }
};

/// The strongest bins of each level. The contents depend only on the set of hits added, not on their order
/// or on repeats, so templates may be searched in any order, in parallel, or again after a restart.
class CandidateList {
 public:
  explicit CandidateList(const PerLevel<float>& thresholds);
  explicit CandidateList(const PerLevel<Floor>& floors) : floors_(floors) {}

  /// A sum that is not finite is a device failure.
  void add(const Hit& hit);

  /// These rise as the lists fill.
  [[nodiscard]] const PerLevel<Floor>& floors() const { return floors_; }

  [[nodiscard]] std::vector<Hit> hits() const;

  /// The rows of the result, for a padded series that lasts `duration_s`.
  [[nodiscard]] std::vector<ResultRow> rank(std::span<const Orbit> bank, double duration_s) const;

 private:
  PerLevel<std::vector<Hit>> levels_;  ///< Strongest first.
  PerLevel<Floor> floors_;
};

}  // namespace pulsegrid
