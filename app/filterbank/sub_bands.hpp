#pragma once

// Dedispersion in two stages. Across a sub-band of a few dozen channels, many DMs have the same sweep to the
// nearest sample, so they share that sub-band's sum and differ only in how they shift it. No channel ends up
// more than 1.5 samples from its exact delay; rounding each delay directly would leave 0.5.

#include <cstdint>
#include <span>
#include <vector>

#include "app/filterbank/mask.hpp"

namespace pulsegrid {

/// The live channels, in sub-bands from the highest frequency down.
struct SubBands {
  struct Channel {
    std::size_t index = 0;  ///< In the file.
    double delay = 0;       ///< In samples, for unit DM.
  };
  std::vector<std::vector<Channel>> bands;

  SubBands(const FilterbankFile& file, const Mask& mask, std::size_t downsampling);

  /// How far past a sample its sum may reach at this DM.
  [[nodiscard]] std::size_t reach(double dm) const;
};

/// The additions that make a few DMs' series from a window of levels, in which channels lie `stride` apart.
class SubBandSums {
 public:
  static constexpr std::size_t tile =
      2048;  ///< Samples made at a time, so that the first stage stays in the cache.

  SubBandSums(const SubBands& sub_bands, std::span<const double> dms, std::size_t stride);

  /// Makes `length` samples, a multiple of the tile, of each DM in turn, times `gain`.
  void add(const std::int8_t* window, std::size_t length, float gain, std::vector<std::int16_t>& scratch,
           std::span<std::int16_t> series) const;

 private:
  /// One sub-band added along one sweep.
  struct Partial {
    std::vector<std::size_t> starts;  ///< In the window.
    std::size_t place = 0;            ///< In the scratch.
    std::size_t length = 0;
  };

  void plan_band(std::span<const SubBands::Channel> band, std::span<const double> dms, std::size_t stride);

  std::vector<Partial> partials_;
  std::vector<std::vector<std::size_t>> dm_starts_;  ///< Of each DM's partials, in the scratch.
  std::size_t scratch_size_ = 0;
  std::size_t bands_at_once_ = 0;
};

}  // namespace pulsegrid
