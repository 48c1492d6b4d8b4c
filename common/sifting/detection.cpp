#include "common/sifting/detection.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "common/search/significance.hpp"

namespace pulsegrid {
namespace {

/// What the luckiest of a search's trials gets from noise alone, and so needs no source to explain.
double lucky_excess(const Detection& detection) { return 16 + 8 * std::sqrt(detection.row->harmonics); }

/// Harmonic `own` of a detection lies near harmonic `source` of a stronger one, or near its alias if
/// negative.
struct Coincidence {
  double own;
  double source;
  double offset_hz;  ///< The sample rate for an alias, otherwise 0.
};

/// The share of a source's power that is left at this distance from one of its harmonics.
double sidelobe(const Detection& source, const Detection& other, Coincidence at, double distance_hz) {
  const double rounding_hz = (at.own * other.grid_hz + std::abs(at.source) * source.grid_hz) / 2;
  const double gap_bins = std::max(0.0, (distance_hz - rounding_hz) * source.searched->duration_s - 1);
  return 1 / (1 + 4 * gap_bins * gap_bins);
}

bool can_leak(const Detection& source, const Detection& other, Coincidence at, double share) {
  // Harmonics beyond those that the source's own sum took can only be weaker than those.
  const double beyond = at.source / (2 * source.reach);
  share *= std::max(1.0, beyond * beyond);
  const double low_end_hz = at.source * (at.source > 0 ? source.low_hz : source.high_hz) + at.offset_hz;
  const double high_end_hz = at.source * (at.source > 0 ? source.high_hz : source.low_hz) + at.offset_hz;
  const double least_distance_hz =
      std::max(at.own * other.low_hz - high_end_hz, low_end_hz - at.own * other.high_hz);
  if (sidelobe(source, other, at, least_distance_hz) < share) return false;

  double low_hz = std::numeric_limits<double>::infinity();
  double high_hz = -low_hz;
  for (std::size_t i = 0; i < source.track_hz.size(); ++i) {
    const double miss_hz = at.own * other.track_hz[i] - at.source * source.track_hz[i] - at.offset_hz;
    low_hz = std::min(low_hz, miss_hz);
    high_hz = std::max(high_hz, miss_hz);
  }
  // A track that sweeps n bins leaves about n^(-2/3) of its power where it turns round.
  const double swept_bins = (high_hz - low_hz) * source.searched->duration_s;
  const double smearing = std::min(1.0, 4 / std::cbrt(swept_bins * swept_bins));
  return smearing * sidelobe(source, other, at, std::max(low_hz, -high_hz)) >= share;
}

}  // namespace

double summed_power(const ResultRow& row) {
  return std::clamp(row.sigma * std::sqrt(row.harmonics), 0.0, 1e18);
}

Detection::Detection(const SearchedSeries& series, std::size_t series_index, const ResultRow& found,
                     double padding)
    : row(&found),
      searched(&series),
      index(series_index),
      excess(summed_power(found) - found.harmonics),
      reach(found.harmonics),
      grid_hz(1 / (padding * series.duration_s)),
      log_chance(log_noise_chance(power(), found.harmonics, 0)) {
  const double rate = found.period_s > 0 ? 2 * std::numbers::pi / found.period_s : 0;
  const double step_rad = rate * series.duration_s / static_cast<double>(track_hz.size() - 1);
  for (std::size_t i = 0; i < track_hz.size(); ++i) {
    const double speed =
        found.radius_lt_s * rate * std::cos(step_rad * static_cast<double>(i) + found.phase_rad);
    track_hz[i] = found.frequency_hz / (1 - speed);
  }
  low_hz = std::ranges::min(track_hz);
  high_hz = std::ranges::max(track_hz);
}

double Detection::mean_frequency_hz() const {
  return std::reduce(track_hz.begin(), track_hz.end()) / static_cast<double>(track_hz.size());
}

bool Detection::stands_out() const { return excess > lucky_excess(*this); }

Detection Detection::divided_by(int n) const {
  Detection slower = *this;
  slower.reach *= n;
  for (double* hz : {&slower.grid_hz, &slower.low_hz, &slower.high_hz}) *hz /= n;
  for (double& hz : slower.track_hz) hz /= n;
  return slower;
}

bool explains(const Detection& source, const Detection& other) {
  // Noise is allowed to have helped, but a source must still stand out of it.
  const double share = std::max((other.excess - lucky_excess(other)) / 2, other.excess / 8) / source.excess;
  const std::size_t middle = source.track_hz.size() / 2;
  const double source_period_s = 1 / source.track_hz[middle];
  const double sample_rate_hz = other.searched->sample_time_s > 0 ? 1 / other.searched->sample_time_s : 0;
  const auto nearest = [&](double own, double offset_hz) {
    return Coincidence{own, std::rint((own * other.track_hz[middle] - offset_hz) * source_period_s),
                       offset_hz};
  };
  for (int own = 1; own <= other.row->harmonics; ++own) {
    if (const auto at = nearest(own, 0); at.source > 0 && can_leak(source, other, at, share)) return true;
    if (const auto at = nearest(own, sample_rate_hz); at.source < 0 && can_leak(source, other, at, share))
      return true;
  }
  return false;
}

}  // namespace pulsegrid
