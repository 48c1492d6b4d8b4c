#include "app/bank/phase_space.hpp"

#include <gsl/gsl_sf_bessel.h>

#include <algorithm>
#include <array>
#include <numbers>

namespace pulsegrid {
namespace {

using std::numbers::pi;

/// Below this x the closed forms cancel to nothing, and Legendre series converge quickly.
constexpr double series_below_x = 2;
constexpr int series_degree = 15;
using LegendreSeries = std::array<double, series_degree + 1>;

/// Of cos(x u) at the even degrees and sin(x u) at the odd ones, on orthonormal polynomials, up to sign.
LegendreSeries legendre_series(double x) {
  LegendreSeries terms{};
  gsl_sf_bessel_jl_steed_array(series_degree, x, terms.data());
  for (int n = 0; n <= series_degree; ++n) terms[n] *= std::sqrt(2 * n + 1);
  return terms;
}

/// The sums of `term(degree)` over the degrees that a search cannot absorb.
template <typename Term>
EvenOdd sum_by_parity(const Term& term) {
  EvenOdd sum;
  for (int n = 2; n < series_degree; n += 2) sum = {sum.even + term(n), sum.odd + term(n + 1)};
  return sum;
}

EvenOdd square_roots(EvenOdd value) { return {std::sqrt(value.even), std::sqrt(value.odd)}; }

/// The mean products of two cosines and of two sines, less their constants and slopes.
EvenOdd inner_products(double x, double y) {
  const double near = gsl_sf_bessel_j0(x - y);
  const double far = gsl_sf_bessel_j0(x + y);
  return {(near + far) / 2 - gsl_sf_bessel_j0(x) * gsl_sf_bessel_j0(y),
          (near - far) / 2 - 3 * gsl_sf_bessel_j1(x) * gsl_sf_bessel_j1(y)};
}

/// The lengths of cos(x u) and sin(x u).
EvenOdd unit_lengths(double x) {
  if (x >= series_below_x) return square_roots(inner_products(x, x));
  const LegendreSeries terms = legendre_series(x);
  return square_roots(sum_by_parity([&](int n) { return terms[n] * terms[n]; }));
}

/// The angles between the curves of two near values of x.
EvenOdd angles_between(double x, double y) {
  const EvenOdd from = unit_lengths(x);
  const EvenOdd to = unit_lengths(y);
  if (x >= series_below_x) {
    // Rounding would swamp a smaller step.
    const double step = std::max(y - x, 1e-3);
    const EvenOdd product = inner_products(x, x + step);
    const EvenOdd there = unit_lengths(x + step);
    return {std::acos(product.even / (from.even * there.even)) * (y - x) / step,
            std::acos(product.odd / (from.odd * there.odd)) * (y - x) / step};
  }
  const LegendreSeries first = legendre_series(x);
  const LegendreSeries second = legendre_series(y);
  return square_roots(sum_by_parity([&](int n) {
    const double change =
        n % 2 == 0 ? first[n] / from.even - second[n] / to.even : first[n] / from.odd - second[n] / to.odd;
    // The leading terms are both about 1, and their difference is rounding where x is tiny.
    return n < 4 && x < 0.01 ? 0 : change * change;
  }));
}

PeriodSlice make_slice(const BankRegion& region, double x, EvenOdd angle) {
  const double amplitude_rad =
      2 * pi * region.max_frequency_hz * region.max_radius_lt_s(pi * region.duration_s / x);
  const EvenOdd unit = unit_lengths(x);
  return {x, angle, {amplitude_rad * unit.even, amplitude_rad * unit.odd}};
}

}  // namespace

PhaseSpace::PhaseSpace(const BankRegion& region) : region_(region) {
  check_region(region);
  const double low = pi * region.duration_s / region.longest_period_s();
  const double high = pi * region.duration_s / region.min_period_s;
  // Curves further apart in x than this have nothing in common.
  constexpr double margin = 4;
  slices_.push_back(make_slice(region, std::max(low / 16, low - margin), {}));
  extend_to(low);
  first_ = slices_.size() - 1;
  extend_to(high);
  last_ = slices_.size() - 1;
  extend_to(high + margin);
  for (const PeriodSlice& slice : slices()) {
    extent_ = {std::max(extent_.even, slice.max_length.even), std::max(extent_.odd, slice.max_length.odd)};
  }
}

void PhaseSpace::extend_to(double x) {
  while (slices_.back().x < x) {
    const PeriodSlice last = slices_.back();
    const double step = std::min(0.02 * last.x, 0.05);
    const double next = last.x + 1.5 * step < x ? last.x + step : x;
    const EvenOdd turn = angles_between(last.x, next);
    slices_.push_back(make_slice(region_, next, {last.angle.even + turn.even, last.angle.odd + turn.odd}));
  }
}

PhasePoint PhaseSpace::point(const Orbit& orbit) const {
  const double x = pi * region_.duration_s / orbit.period_s;
  const auto above = std::ranges::upper_bound(slices_.begin() + 1, slices_.end() - 1, x, {}, &PeriodSlice::x);
  const PeriodSlice& below = above[-1];
  const double fraction = std::clamp((x - below.x) / (above->x - below.x), 0.0, 1.0);
  const double amplitude_rad = 2 * pi * region_.max_frequency_hz * orbit.radius_lt_s;
  const double middle_rad = orbit.phase_rad + x;
  const EvenOdd unit = unit_lengths(x);
  return {{amplitude_rad * std::sin(middle_rad) * unit.even, amplitude_rad * std::cos(middle_rad) * unit.odd},
          between(below, *above, fraction).angle};
}

Orbit PhaseSpace::orbit(const PhasePoint& point) const {
  const PeriodSlice slice = slice_at(point.angle.even);
  const auto period_s = static_cast<float>(pi * region_.duration_s / slice.x);
  const double x = pi * region_.duration_s / period_s;
  const EvenOdd unit = unit_lengths(x);
  const double a = point.length.even / unit.even;
  const double b = point.length.odd / unit.odd;
  const double radius_lt_s = std::hypot(a, b) / (2 * pi * region_.max_frequency_hz);
  const double turns = (std::atan2(a, b) - x) / (2 * pi);
  return {period_s, static_cast<float>(std::min(radius_lt_s, region_.max_radius_lt_s(period_s))),
          static_cast<float>(2 * pi * (turns - std::floor(turns)))};
}

PhasePoint PhaseSpace::confine(EvenOdd length, double even_angle) const {
  const PeriodSlice slice = slice_at(even_angle);
  const double even = length.even / slice.max_length.even;
  const double odd = length.odd / slice.max_length.odd;
  const double excess = std::sqrt(std::max(1.0, even * even + odd * odd));
  return {{length.even / excess, length.odd / excess}, slice.angle};
}

double PhaseSpace::odd_rate(double even_angle) const {
  const PeriodSlice* below = slice_below(even_angle);
  return (below[1].angle.odd - below->angle.odd) / (below[1].angle.even - below->angle.even);
}

const PeriodSlice* PhaseSpace::slice_below(double even_angle) const {
  return std::partition_point(&slices_[first_ + 1], &slices_[last_],
                              [&](const PeriodSlice& slice) { return slice.angle.even <= even_angle; }) -
         1;
}

PeriodSlice PhaseSpace::slice_at(double even_angle) const {
  const PeriodSlice* below = slice_below(even_angle);
  const double fraction = (even_angle - below->angle.even) / (below[1].angle.even - below->angle.even);
  return between(*below, below[1], std::clamp(fraction, 0.0, 1.0));
}

}  // namespace pulsegrid
