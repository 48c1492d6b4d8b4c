#include "app/tool/search/plan.hpp"

#include <algorithm>
#include <cmath>

namespace pulsegrid {
namespace {

constexpr double default_min_frequency_hz = 0.5;
constexpr double default_max_frequency_hz = 1000;
constexpr double max_default_templates = 10'000;

// Of independent bins in the whitening window. A narrower one would be raised by a bright pulsar's own
// skirts, and its scatter would hide faint ones; a wider one would not follow the noise.
constexpr double min_default_cells = 128;
constexpr double min_cells = 16;
constexpr double max_cells = 1000;

/// Padding by 3 loses at most 9% of a peak between bins, and by 1.5 at most 32%.
double affordable_padding(std::uint32_t samples) {
  return samples <= 1U << 23 ? 3 : samples <= 1U << 25 ? 2 : 1.5;
}

}  // namespace

SearchSettings fit_settings(std::uint32_t samples, double sample_time_s, const Wishes& wishes) {
  const double padding = wishes.padding.value_or(affordable_padding(samples));
  // Whitening blanks half a window at each end of the spectrum.
  const double cells =
      std::clamp(2 * wishes.min_frequency_hz.value_or(default_min_frequency_hz) * samples * sample_time_s,
                 wishes.min_frequency_hz ? min_cells : min_default_cells, max_cells);
  return {.max_frequency_hz =
              std::min(wishes.max_frequency_hz.value_or(default_max_frequency_hz), 0.5 / sample_time_s),
          .padding = padding,
          .window_bins = static_cast<std::uint32_t>(padding * std::min(cells, samples / 8.0))};
}

BankRequest fit_bank(double duration_s, double sample_time_s, const SearchSettings& settings,
                     const Wishes& wishes) {
  BankRequest request{.region = {.duration_s = duration_s}};
  BankRegion& region = request.region;
  region.max_frequency_hz =
      std::min({region.max_frequency_hz, 16 * settings.max_frequency_hz, 0.5 / sample_time_s});
  region.min_period_s = wishes.min_orbit_s.value_or(std::max(region.min_period_s, region.duration_s));
  while (!wishes.min_orbit_s && estimate_bank_size(request) > max_default_templates)
    region.min_period_s *= 1.1;
  // In a short series, templates are so few that a fine bank costs next to nothing.
  BankRequest finer = request;
  finer.mismatch = 0.1;
  return estimate_bank_size(finer) <= 20 ? finer : request;
}

}  // namespace pulsegrid
