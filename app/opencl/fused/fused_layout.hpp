#pragma once

#include <cstdint>
#include <vector>

#include "app/search/shape.hpp"
#include "app/transform/fused_plan.hpp"

namespace pulsegrid::opencl {

/// The launch settings that tuning may change, as none of them changes an answer.
struct Batching {
  std::size_t lanes = 1;
  std::size_t batch = 1;

  bool operator==(const Batching&) const = default;
};

/// The buffers of one lane, in the order of FusedLayout::buffer_sizes.
enum LaneBuffer : std::size_t {
  spectra,
  power,
  grades,
  cells,
  mean_shares,
  orbit_list,
  hit_list,
  receipt_list,
  lane_buffers
};

/// The sizes that the fused kernels are specialised to; the kernel files explain them.
struct FusedLayout {
  FusedLayout(const Shape& for_shape, GroupLimits limits);

  /// The whitened series, then each lane's buffers. Whitening borrows the first lane's spectra and power.
  [[nodiscard]] std::vector<std::uint64_t> buffer_sizes(Batching batching) const;

  static constexpr int pool_columns = 64;
  static constexpr int pool_cells = 64;
  static constexpr int screen_turns = 8;

  Shape shape;
  FusedPlan plan;
  int group_size;  ///< Of the kernels around the transform.
  int power_rows;
  int power_columns;
  int power_pitch;
  int span;
  int pool_step;
  int pool_groups;
  int screen_groups;
  int cell_pitch;
};

}  // namespace pulsegrid::opencl
