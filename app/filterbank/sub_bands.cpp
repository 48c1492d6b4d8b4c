#include "app/filterbank/sub_bands.hpp"

#include <cmath>
#include <map>

#include "app/filterbank/dm_plan.hpp"
#include "app/filterbank/row_kernels.hpp"
#include "app/filterbank/workers.hpp"

namespace pulsegrid {
namespace {

/// Each channel's delay after the first, when the last one's is `sweep`.
std::vector<std::size_t> delays_along(std::span<const SubBands::Channel> band, std::int64_t sweep) {
  const double span = band.back().delay - band.front().delay;
  std::vector<std::size_t> delays;
  for (const auto& channel : band) {
    const double fraction = span > 0 ? (channel.delay - band.front().delay) / span : 0;
    delays.push_back(static_cast<std::size_t>(std::llround(static_cast<double>(sweep) * fraction)));
  }
  return delays;
}

/// The shift that leaves the least error on average.
std::size_t best_shift(std::span<const SubBands::Channel> band, std::span<const std::size_t> delays,
                       double dm) {
  double total = 0;
  for (std::size_t i = 0; i < band.size(); ++i) total += dm * band[i].delay - static_cast<double>(delays[i]);
  return static_cast<std::size_t>(std::max(0LL, std::llround(total / static_cast<double>(band.size()))));
}

}  // namespace

SubBands::SubBands(const FilterbankFile& file, const Mask& mask, std::size_t downsampling) {
  const SigprocHeader& header = file.header();
  std::vector<Channel> live;
  for (std::size_t i = 0; i < file.channels(); ++i) {
    const double delay_s =
        dispersion_delay_s(1, header.channels_mhz[i], header.description.centre_frequency_mhz);
    if (mask.channels[i].deviation > 0)
      live.push_back({i, delay_s / (file.sample_time_s() * static_cast<double>(downsampling))});
  }
  std::ranges::stable_sort(live, {}, &Channel::delay);
  // A DM costs an addition for each sub-band, and at the plan's steps about two for each channel of one.
  bands.resize(static_cast<std::size_t>(std::sqrt(2 * live.size())));
  for (std::size_t i = 0; i < live.size(); ++i) bands[i * bands.size() / live.size()].push_back(live[i]);
}

std::size_t SubBands::reach(double dm) const {
  return static_cast<std::size_t>(dm * bands.back().back().delay) + 3 + rows::sum_granule;
}

SubBandSums::SubBandSums(const SubBands& sub_bands, std::span<const double> dms, std::size_t stride)
    : dm_starts_(dms.size()), bands_at_once_(rows::max_short_terms / sub_bands.bands.front().size()) {
  for (const auto& band : sub_bands.bands) plan_band(band, dms, stride);
}

void SubBandSums::plan_band(std::span<const SubBands::Channel> band, std::span<const double> dms,
                            std::size_t stride) {
  struct Use {
    std::size_t shift, dm;
  };
  // Shifts that lie far apart gain nothing by sharing.
  std::map<std::pair<std::int64_t, std::size_t>, std::vector<Use>> uses;
  for (std::size_t dm = 0; dm < dms.size(); ++dm) {
    const std::int64_t sweep = std::llround(dms[dm] * (band.back().delay - band.front().delay));
    const std::size_t shift = best_shift(band, delays_along(band, sweep), dms[dm]);
    uses[{sweep, shift / tile}].push_back({shift, dm});
  }
  for (const auto& [key, users] : uses) {
    const auto [first, last] = std::ranges::minmax(users, {}, &Use::shift);
    Partial partial{delays_along(band, key.first), scratch_size_,
                    pieces_of(tile + last.shift - first.shift, rows::sum_granule) * rows::sum_granule};
    for (std::size_t i = 0; i < band.size(); ++i) partial.starts[i] += band[i].index * stride + first.shift;
    for (const Use& use : users) dm_starts_[use.dm].push_back(partial.place + use.shift - first.shift);
    scratch_size_ += partial.length + 32;  // Staggered, so that the rows of a sum do not share cache sets.
    partials_.push_back(std::move(partial));
  }
}

void SubBandSums::add(const std::int8_t* window, std::size_t length, float gain,
                      std::vector<std::int16_t>& scratch, std::span<std::int16_t> series) const {
  scratch.resize(std::max(scratch.size(), scratch_size_));
  for (std::size_t time = 0; time < length; time += tile) {
    for (const Partial& partial : partials_)
      rows::add_levels(window + time, partial.starts, {&scratch[partial.place], partial.length});
    for (std::size_t dm = 0; dm < dm_starts_.size(); ++dm) {
      rows::add_sums(scratch.data(), dm_starts_[dm], bands_at_once_, gain,
                     series.subspan(dm * length + time, tile));
    }
  }
}

}  // namespace pulsegrid
