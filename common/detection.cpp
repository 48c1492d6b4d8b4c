#include "common/detection.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "common/significance.hpp"

namespace pulsegrid {
namespace {

/// What the luckiest of a search's trials gets from noise alone, and so needs no source to explain.
double lucky_excess(const Detection& detection) { return 16 + 8 * std::sqrt(detection.row->harmonics); }

/// The most of a source's power that one of its harmonics, moved by `offset_hz`, can put into one of `other`.
double leaked_share(const Detection& source, const Detection& other, Coincidence at, double offset_hz) {
  double low_hz = std::numeric_limits<double>::infinity();
  double high_hz = -low_hz;
  for (std::size_t i = 0; i < source.track_hz.size(); ++i) {
    const double miss_hz = at.own * other.track_hz[i] - at.source * source.track_hz[i] - offset_hz;
    low_hz = std::min(low_hz, miss_hz);
    high_hz = std::max(high_hz, miss_hz);
  }
  const double duration_s = source.searched->duration_s;
  const double harmonic = std::abs(at.source);
  const double rounding_hz = (at.own * other.grid_hz + harmonic * source.grid_hz) / 2;
  const double gap_bins = (std::max(low_hz, -high_hz) - rounding_hz) * duration_s - 1;
  const double sidelobe = gap_bins > 0 ? 1 / (1 + 4 * gap_bins * gap_bins) : 1;
  // A track that sweeps n bins leaves about n^(-2/3) of its power where it turns round.
  const double smearing = std::min(1.0, 4 / std::cbrt(std::pow((high_hz - low_hz) * duration_s, 2)));
  // Harmonics beyond those that the source's own sum took can only be weaker than those.
  const double fading = std::min(1.0, std::pow(2 * source.row->harmonics / harmonic, 2));
  return sidelobe * smearing * fading;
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
      grid_hz(1 / (padding * series.duration_s)),
      log_chance(log_noise_chance(power(), found.harmonics, 0)) {
  const double rate = found.period_s > 0 ? 2 * std::numbers::pi / found.period_s : 0;
  const double step_rad = rate * series.duration_s / static_cast<double>(track_hz.size() - 1);
  for (std::size_t i = 0; i < track_hz.size(); ++i) {
    const double speed =
        found.radius_lt_s * rate * std::cos(step_rad * static_cast<double>(i) + found.phase_rad);
    track_hz[i] = found.frequency_hz / (1 - speed);
  }
}

double Detection::mean_frequency_hz() const {
  return std::reduce(track_hz.begin(), track_hz.end()) / static_cast<double>(track_hz.size());
}

std::optional<Coincidence> explain(const Detection& source, const Detection& other) {
  const std::size_t middle = source.track_hz.size() / 2;
  const double sample_time_s = other.searched->sample_time_s;

  // Noise is allowed to have helped, but a source must still stand out of it.
  const double needed = std::max((other.excess - lucky_excess(other)) / 2, other.excess / 8);
  const auto test = [&](int own, double offset_hz) -> std::optional<Coincidence> {
    const double harmonic = std::round((own * other.track_hz[middle] - offset_hz) / source.track_hz[middle]);
    const bool is_alias = offset_hz > 0;
    if (!(std::abs(harmonic) < 1e4) || harmonic == 0 || (harmonic < 0) != is_alias) return std::nullopt;
    const Coincidence at{own, static_cast<int>(harmonic)};
    if (source.excess * leaked_share(source, other, at, offset_hz) < needed) return std::nullopt;
    return at;
  };
  for (int own = 1; own <= other.row->harmonics; ++own) {
    if (const auto at = test(own, 0)) return at;
  }
  for (int own = 1; own <= other.row->harmonics && sample_time_s > 0; ++own) {
    if (const auto at = test(own, 1 / sample_time_s)) return at;
  }
  return std::nullopt;
}

}  // namespace pulsegrid
