#include <algorithm>

#include "app/cpu/steps.hpp"

namespace pulsegrid::cpu {
namespace {

/// Grades are written a band at a time and read a vector at a time, both a little past the last bin.
constexpr std::size_t grade_slack = 2 * band_groups * lanes;

}  // namespace

Workspace::Workspace(const Plan& plan)
    : tiles(plan.tiles() * plan.tile_pitch()),
      row_groups(plan.row_groups() * plan.row_pitch()),
      cached(std::max(plan.rows.length, plan.columns.length + plan.columns.length / plan.columns.copies)),
      band(band_groups * band_pitch(plan)),
      power(plan.row_groups() * plan.rows.length * lanes),
      grades(plan.shape.harmonic_end + grade_slack) {}

std::uint64_t Workspace::bytes(const Shape& shape) {
  constexpr std::uint64_t rounding = 16 << 20;
  return sizeof(float) * (shape.samples + std::uint64_t{3} * shape.bins()) + shape.harmonic_end + rounding;
}

}  // namespace pulsegrid::cpu
