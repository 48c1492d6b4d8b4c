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
constexpr double min_default_cells = 64;
constexpr double min_cells = 16;
constexpr double max_cells = 1000;

double nyquist_hz(const Recording& recording) {
  const auto sample_time = [](const Recording::Member& member) { return member.header.sample_time_s; };
  return 0.5 / sample_time(std::ranges::min(recording.members(), {}, sample_time));
}

/// Padding by 3 loses at most 9% of a peak between bins, and by 1.5 at most 32%.
double affordable_padding(std::uint32_t samples) {
  return samples <= 1U << 23 ? 3 : samples <= 1U << 25 ? 2 : 1.5;
}

}  // namespace

SearchSettings fit_settings(const Recording& recording, const Wishes& wishes) {
  const auto samples = [](const Recording::Member& member) { return member.header.samples; };
  const auto [shortest, longest] = std::ranges::minmax(recording.members(), {}, samples);
  const double padding = wishes.padding.value_or(affordable_padding(samples(longest)));
  // Whitening blanks half a window at each end of the spectrum.
  const double cells =
      std::clamp(2 * wishes.min_frequency_hz.value_or(default_min_frequency_hz) * recording.duration_s(),
                 wishes.min_frequency_hz ? min_cells : min_default_cells, max_cells);
  return {.max_frequency_hz =
              std::min(wishes.max_frequency_hz.value_or(default_max_frequency_hz), nyquist_hz(recording)),
          .padding = padding,
          .window_bins = static_cast<std::uint32_t>(padding * std::min(cells, samples(shortest) / 8.0))};
}

BankRequest fit_bank(const Recording& recording, const SearchSettings& settings, const Wishes& wishes) {
  BankRequest request{.region = {.duration_s = recording.duration_s()}};
  BankRegion& region = request.region;
  region.max_frequency_hz =
      std::min({region.max_frequency_hz, 16 * settings.max_frequency_hz, nyquist_hz(recording)});
  region.min_period_s = wishes.min_orbit_s.value_or(std::max(region.min_period_s, region.duration_s));
  while (!wishes.min_orbit_s && estimate_bank_size(request) > max_default_templates)
    region.min_period_s *= 1.1;
  return request;
}

}  // namespace pulsegrid
