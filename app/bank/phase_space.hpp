#pragma once

// Coordinates in which the mismatch of two orbits costs a few multiplications.
//
// Let u run from -1 to 1 over the series. An orbit adds a cos(x u) + b sin(x u) to a signal's phase, where
// x = pi duration / period. A search absorbs any constant and any slope. What remains of the cosine is even
// in u and what remains of the sine is odd, so the two are orthogonal. Each is a length times a unit curve,
// and the unit curves turn as x grows. A point holds the two lengths and the two angles turned.

#include <cmath>
#include <span>
#include <vector>

#include "app/bank/region.hpp"
#include "common/search/orbit.hpp"

namespace pulsegrid {

/// A value for each part of a phase curve.
struct EvenOdd {
  double even = 0;
  double odd = 0;
};

struct PhasePoint {
  EvenOdd length;  ///< R.m.s. radians, with a sign.
  EvenOdd angle;   ///< Both grow with x, so either gives the period.
};

/// The variance of the difference between two phase curves. Taking arcs for chords overstates it, but only
/// for far points or faint orbits.
inline double squared_distance(const PhasePoint& a, const PhasePoint& b) {
  const auto part = [](double length, double other_length, double angle) {
    return (length - other_length) * (length - other_length) +
           std::abs(length * other_length) * angle * angle;
  };
  return part(a.length.even, b.length.even, a.angle.even - b.angle.even) +
         part(a.length.odd, b.length.odd, a.angle.odd - b.angle.odd);
}

/// The orbits of one period: an ellipse of lengths.
struct PeriodSlice {
  double x = 0;
  EvenOdd angle;
  EvenOdd max_length;  ///< The ellipse's half axes.
};

/// The slice that lies a `fraction` of the way between two near ones.
inline PeriodSlice between(const PeriodSlice& a, const PeriodSlice& b, double fraction) {
  const auto mix = [&](double from, double to) { return from + fraction * (to - from); };
  return {mix(a.x, b.x),
          {mix(a.angle.even, b.angle.even), mix(a.angle.odd, b.angle.odd)},
          {mix(a.max_length.even, b.max_length.even), mix(a.max_length.odd, b.max_length.odd)}};
}

class PhaseSpace {
 public:
  /// Checks the region.
  explicit PhaseSpace(const BankRegion& region);

  [[nodiscard]] const BankRegion& region() const { return region_; }

  /// From the region's longest period to its shortest, close enough to interpolate.
  [[nodiscard]] std::span<const PeriodSlice> slices() const {
    return std::span(slices_).subspan(first_, last_ - first_ + 1);
  }

  /// The largest lengths in the region.
  [[nodiscard]] EvenOdd extent() const { return extent_; }

  /// Takes any orbit, in the region or not.
  [[nodiscard]] PhasePoint point(const Orbit& orbit) const;

  /// The orbit of a point of the region.
  [[nodiscard]] Orbit orbit(const PhasePoint& point) const;

  /// The point of the region with about these lengths and this even angle.
  [[nodiscard]] PhasePoint confine(EvenOdd length, double even_angle) const;

  /// How fast the odd angle grows with the even one.
  [[nodiscard]] double odd_rate(double even_angle) const;

 private:
  void extend_to(double x);
  [[nodiscard]] const PeriodSlice* slice_below(double even_angle) const;
  [[nodiscard]] PeriodSlice slice_at(double even_angle) const;

  BankRegion region_;
  std::vector<PeriodSlice> slices_;  ///< They go beyond the region at both ends, for the sake of other banks.
  std::size_t first_ = 0;
  std::size_t last_ = 0;
  EvenOdd extent_;
};

}  // namespace pulsegrid
