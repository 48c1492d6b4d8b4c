#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "app/filterbank/mask.hpp"

namespace pulsegrid {

/// Turns spectra of any depth into masked, downsampled rows of 8-bit *levels*. Each channel's mean becomes 0
/// and its noise 8 levels, or fewer if it would otherwise stray out of range. One thread uses each reader.
class LevelReader {
 public:
  static constexpr std::size_t max_rows = 128;  ///< Few enough to stay in the cache.

  LevelReader(const FilterbankFile& file, const Mask& mask, std::size_t downsampling);

  /// The channels, and padding at level 0.
  [[nodiscard]] std::size_t row_length() const { return offsets_.size(); }
  /// A channel's deviation in levels, and that of the sum of all channels.
  [[nodiscard]] float noise(std::size_t channel) const { return noise_[channel]; }
  [[nodiscard]] float total_noise() const;

  /// Up to max_rows rows, valid until the next call. Those past the end of the file are zero.
  const std::int8_t* read(std::size_t first, std::size_t count);

 private:
  [[nodiscard]] std::span<std::int8_t> row(std::size_t index) {
    return {&levels_[index * row_length()], row_length()};
  }
  std::string_view stored_spectrum(std::size_t spectrum, std::size_t end);
  void scale_row(std::size_t time, std::size_t end_time, std::span<std::int8_t> levels);
  void apply_mask(std::size_t first, std::size_t count);
  [[nodiscard]] std::int8_t filler(std::size_t channel, float level) const;

  const FilterbankFile& file_;
  const Mask& mask_;
  std::size_t downsampling_;
  std::vector<float> gains_, offsets_, noise_;
  std::vector<float> filler_gains_;  ///< From the mask's levels, which are not downsampled, to ours.
  std::vector<float> spectrum_, sum_;
  std::vector<std::int8_t> levels_;
  std::string buffer_;
  std::size_t buffered_first_ = 0, buffered_end_ = 0;
};

}  // namespace pulsegrid
