#pragma once

// The steps of one template on the CPU. Each is compiled for several instruction sets and chooses at run
// time.

#include <cstdint>
#include <span>

#include "app/cpu/large_array.hpp"
#include "app/cpu/plan.hpp"
#include "app/search/demodulation.hpp"
#include "app/search/screen.hpp"

namespace pulsegrid::cpu {

/// Row groups whose grades are put in order together, so that whole cache lines are written.
inline constexpr std::size_t band_groups = 8;

/// A cache line longer than a row, so that the groups do not compete for one cache set.
inline std::size_t band_pitch(const Plan& plan) { return plan.rows.length + 8; }

/// One thread's memory.
struct Workspace {
  explicit Workspace(const Plan& plan);
  static std::uint64_t bytes(const Shape& shape);

  LargeArray<Element> tiles;        ///< The demodulated series, as [tile][row].
  LargeArray<Element> row_groups;   ///< The transformed columns, as [group][column].
  LargeArray<Element> cached;       ///< The transform in hand, then the tile that it started from.
  LargeArray<std::uint64_t> band;   ///< Grades as [group][position], a byte a lane.
  LargeArray<float> power;          ///< See Plan::power_index.
  LargeArray<std::uint8_t> grades;  ///< By bin.
};

/// Fills `tiles`, padding the samples with their mean, and returns that mean.
float resample(const Plan& plan, std::span<const float> series, const Demodulation& demodulation,
               Workspace& space);

/// Fills `row_groups` from `tiles`.
void transform_columns(const Plan& plan, float mean, Workspace& space);

/// Fills `power` and `grades` from `row_groups`.
void transform_rows(const Plan& plan, float grade_scale, Workspace& space);

/// Adds the hits among `power`, looking only where `grades` pass the screen.
void find_hits(const Plan& plan, const Workspace& space, const Screen& screen, std::uint32_t orbit,
               CandidateList& candidates);

}  // namespace pulsegrid::cpu
