#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "app/bank/phase_space.hpp"

namespace pulsegrid {

/// Finds the points near any point of a region. The two lengths pick a cell of a grid, which lists all the
/// points that reach it, in order of angle.
class Neighbours {
 public:
  /// The points must outlive this.
  Neighbours(const PhaseSpace& space, std::span<const PhasePoint> points, double reach);

  /// Calls visit(index, squared distance) for every point within reach, and for some beyond.
  template <typename Visit>
  void visit_near(const PhasePoint& centre, const Visit& visit) const {
    const std::size_t cell = row(centre.length.even) * columns_ + column(centre.length.odd);
    std::span<const std::uint32_t> list(entries_.data() + starts_[cell], entries_.data() + starts_[cell + 1]);
    if (list.size() > short_list) list = within_angle(list, centre);
    for (const std::uint32_t index : list) visit(index, squared_distance(centre, points_[index]));
  }

 private:
  static constexpr std::size_t short_list = 24;

  [[nodiscard]] std::size_t step(double offset, std::size_t count) const {
    return static_cast<std::int64_t>(
        std::clamp(offset * cells_per_rad_, 0.0, static_cast<double>(count - 1)));
  }
  [[nodiscard]] std::size_t row(double even) const { return step(even + extent_.even, rows_); }
  [[nodiscard]] std::size_t column(double odd) const { return step(odd + extent_.odd, columns_); }

  [[nodiscard]] std::span<const std::uint32_t> within_angle(std::span<const std::uint32_t> list,
                                                            const PhasePoint& centre) const;

  std::span<const PhasePoint> points_;
  double reach_;
  EvenOdd extent_;
  double cells_per_rad_ = 0;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> entries_;
};

}  // namespace pulsegrid
