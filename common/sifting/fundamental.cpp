#include "common/sifting/fundamental.hpp"

#include <algorithm>
#include <cmath>

namespace pulsegrid {
namespace {

using Views = std::span<const Detection* const>;

/// The grid of frequencies and templates alone can make one view of a source this much weaker than another.
constexpr double equal_share = 0.9;

/// The strongest wanted view whose mean frequency is `ratio` times that of `anchor`.
template <typename IsWanted>
const Detection* view_at(Views views, const Detection& anchor, double ratio, IsWanted is_wanted) {
  const double tolerance_hz = (1 + ratio) * (anchor.grid_hz / 2 + 0.25 / anchor.searched->duration_s);
  const double wanted_hz = ratio * anchor.mean_frequency_hz();
  const auto found = std::ranges::find_if(views, [&](const Detection* view) {
    return is_wanted(*view) && std::abs(view->mean_frequency_hz() - wanted_hz) <= tolerance_hz;
  });
  return found == views.end() ? nullptr : *found;
}

auto has_share(double share, const Detection& whole) {
  return [least = share * whole.excess](const Detection& view) { return view.excess >= least; };
}

/// Sums at a fraction of a pulsar's frequency catch the same harmonics as the true one, and may win by
/// chance.
const Detection* highest_equal(Views views) {
  const Detection& strongest = *views.front();
  for (int multiple = strongest.row->harmonics; multiple > 1; --multiple) {
    if (const auto* view = view_at(views, strongest, multiple, has_share(equal_share, strongest)))
      return view;
  }
  return &strongest;
}

/// If a view were the fundamental, a sum at (n + 1) / n of its frequency would catch only every n-th
/// harmonic, and none if it has fewer than n.
const Detection* next_harmonic(Views views, const Detection& view, int n) {
  return view_at(views, view, (n + 1.0) / n, [&](const Detection& next) {
    const double share = next.row->harmonics < n ? 0.15 : 0.6;
    return next.excess >= share * view.excess && next.stands_out();
  });
}

/// Of the rows that could be a view's next harmonic, the true one is the strongest.
int harmonic_number(Views views, const Detection& view, const SearchExtent& extent) {
  const double blanked_hz = extent.window_cells / 2 / view.searched->duration_s;
  std::pair best{0.0, 1};
  for (int n = 2; n <= 16; ++n) {
    // A high harmonic wins only where the search could not see the fundamental.
    if (n > 3 && view.low_hz / n >= blanked_hz) continue;
    if (const Detection* next = next_harmonic(views, view, n)) best = std::max(best, {next->excess, n});
  }
  return best.second;
}

/// A row at n times the frequency, from the same template, is rounded n times more finely.
double finer_frequency_hz(Views views, const Detection& view) {
  const ResultRow& row = *view.row;
  for (int multiple = 8; multiple > 1; --multiple) {
    const auto* higher = view_at(views, view, multiple, [&](const Detection& other) {
      return other.stands_out() && has_share(0.1, view)(other) && other.row->period_s == row.period_s &&
             other.row->radius_lt_s == row.radius_lt_s && other.row->phase_rad == row.phase_rad;
    });
    if (higher != nullptr) return higher->row->frequency_hz / multiple;
  }
  return row.frequency_hz;
}

}  // namespace

Fundamental find_fundamental(Views views, const SearchExtent& extent) {
  const Detection* view = highest_equal(views);
  int harmonic = view->stands_out() ? harmonic_number(views, *view, extent) : 1;
  if (const auto* lowest =
          harmonic > 1 ? view_at(views, *view, 1.0 / harmonic, has_share(0.5, *view)) : nullptr) {
    view = lowest;
    harmonic = 1;
  }
  // An orbit that gains nothing only shifts the frequency.
  const auto* plain = view_at(views, *view, 1, [&](const Detection& other) {
    return other.row->radius_lt_s == 0 && has_share(equal_share, *view)(other);
  });
  if (plain != nullptr) view = plain;
  return {view, harmonic, finer_frequency_hz(views, *view) / harmonic};
}

}  // namespace pulsegrid
