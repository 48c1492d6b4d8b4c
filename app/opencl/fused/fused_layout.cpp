#include "app/opencl/fused/fused_layout.hpp"

#include <algorithm>
#include <numeric>

#include "app/opencl/rounds.hpp"
#include "app/transform/factors.hpp"

namespace pulsegrid::opencl {

FusedLayout::FusedLayout(const Shape& for_shape, GroupLimits limits)
    : shape(for_shape),
      plan(plan_transform(static_cast<int>(shape.padded), static_cast<int>(shape.samples), limits)),
      group_size(limits.usual_group_size()),
      power_rows(plan.padded / plan.passes.back().length),
      power_columns(divide_up(static_cast<int>(shape.harmonic_end) + 1, power_rows)),
      power_pitch(round_up(power_columns + 4, 32)) {
  // Padding makes neighbouring bins alike, so more of them can share a bound before too many sums pass it.
  const double padding = 1.0 * shape.padded / shape.samples;
  span = padding >= 1.9 ? 4 : 2;
  pool_step = std::gcd(power_rows, 2);
  pool_groups = divide_up(power_rows / pool_step, pool_cells) * divide_up(power_columns, pool_columns);
  const int group_sums = group_size * screen_turns * span;
  screen_groups = divide_up(static_cast<int>(shape.harmonic_end), group_sums);
  cell_pitch =
      round_up(std::max(screen_groups * group_sums, power_rows * power_columns) / pool_step + 1, 128);
}

std::vector<std::uint64_t> FusedLayout::buffer_sizes(Batching batching) const {
  const std::uint64_t powers = std::uint64_t{1} * power_rows * power_pitch;
  constexpr std::uint64_t mean_share_bytes = 24;
  std::vector<std::uint64_t> lane(lane_buffers);
  lane[spectra] = batching.batch * plan.spectrum_bytes();
  lane[power] = batching.batch * powers * sizeof(float);
  lane[grades] = batching.batch * powers;
  lane[cells] = batching.batch * cell_pitch;
  lane[mean_shares] = batching.batch * plan.rows() * mean_share_bytes;
  lane[orbit_list] = orbit_list_bytes;
  lane[hit_list] = hit_list_bytes;
  lane[receipt_list] = receipt_list_bytes;

  std::vector<std::uint64_t> sizes{sizeof(float) * shape.samples};
  for (std::size_t i = 0; i < batching.lanes; ++i) sizes.insert(sizes.end(), lane.begin(), lane.end());
  sizes[1 + power] = std::max(lane[power], plan.spectrum_bytes());
  return sizes;
}

}  // namespace pulsegrid::opencl
