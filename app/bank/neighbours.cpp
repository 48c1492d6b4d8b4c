#include "app/bank/neighbours.hpp"

#include <numeric>
#include <utility>

namespace pulsegrid {

Neighbours::Neighbours(const PhaseSpace& space, std::span<const PhasePoint> points, double reach)
    : points_(points), reach_(reach), extent_(space.extent()) {
  // Cells are as wide as the reach, unless the points are too few to be worth so many.
  const double most_cells = 4.0 * static_cast<double>(points.size()) + 64;
  cells_per_rad_ = std::min({1 / reach, std::sqrt(most_cells / (4 * extent_.even * extent_.odd)),
                             most_cells / (2 * std::max(extent_.even, extent_.odd))});
  rows_ = static_cast<std::size_t>(2 * extent_.even * cells_per_rad_) + 1;
  columns_ = static_cast<std::size_t>(2 * extent_.odd * cells_per_rad_) + 1;

  std::vector<std::pair<double, std::uint32_t>> by_angle;
  by_angle.reserve(points.size());
  for (std::uint32_t index = 0; index < points.size(); ++index) {
    const auto [even, odd] = points[index].length;
    if (std::abs(even) > extent_.even + reach || std::abs(odd) > extent_.odd + reach) continue;
    by_angle.emplace_back(points[index].angle.even, index);
  }
  std::sort(by_angle.begin(), by_angle.end());

  const auto for_each_entry = [&](const auto& take) {
    for (const auto& entry : by_angle) {
      const auto [even, odd] = points[entry.second].length;
      const std::size_t left = column(odd - reach);
      const std::size_t right = column(odd + reach);
      for (std::size_t i = row(even - reach), last = row(even + reach); i <= last; ++i) {
        for (std::size_t j = left; j <= right; ++j) take(i * columns_ + j, entry.second);
      }
    }
  };
  starts_.resize(rows_ * columns_ + 2);
  for_each_entry([&](std::size_t cell, std::uint32_t) { ++starts_[cell + 2]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  entries_.resize(starts_.back());
  for_each_entry([&](std::size_t cell, std::uint32_t index) { entries_[starts_[cell + 1]++] = index; });
}

std::span<const std::uint32_t> Neighbours::within_angle(std::span<const std::uint32_t> list,
                                                        const PhasePoint& centre) const {
  // The least that squared_distance() can multiply a squared angle by, for a point within reach.
  const auto lever = [&](double length) {
    return std::abs(length) * std::max(0.0, std::abs(length) - reach_);
  };
  const EvenOdd levers{lever(centre.length.even), lever(centre.length.odd)};
  const auto is_near = [&](std::uint32_t index) {
    const double even = points_[index].angle.even - centre.angle.even;
    const double odd = points_[index].angle.odd - centre.angle.odd;
    return levers.even * even * even + levers.odd * odd * odd <= reach_ * reach_;
  };
  const auto middle = std::partition_point(list.begin(), list.end(), [&](std::uint32_t index) {
    return points_[index].angle.even < centre.angle.even;
  });
  return {std::find_if_not(std::reverse_iterator(middle), list.rend(), is_near).base(),
          std::find_if_not(middle, list.end(), is_near)};
}

}  // namespace pulsegrid
