#pragma once

#include <cstdint>
#include <vector>

#include "app/filterbank/filterbank_file.hpp"
#include "app/filterbank/job.hpp"

namespace pulsegrid {

struct ChannelLevel {
  float mean = 0;
  float deviation = 0;  ///< Of its white noise; 0 for a channel that is left out.
  float reach = 0;      ///< How far it strays from its mean, apart from that noise.
};

/// Spectra spoilt across the band.
struct Burst {
  std::size_t first = 0;
  std::size_t end = 0;
  float level = 0;  ///< What stands in for them, in the levels of level_reader.hpp.
};

/// The channels spoilt for one stretch of the recording.
struct SpoiltStretch {
  std::vector<std::uint32_t> channels;
  float level = 0;  ///< As for a burst.
};

/// How to scale a filterbank's channels, and what to leave out.
struct Mask {
  std::vector<ChannelLevel> channels;  ///< In the file's order.
  std::size_t stretch_spectra = 1;
  std::vector<SpoiltStretch> stretches;  ///< One for every stretch, or none at all.
  std::vector<Burst> bursts;             ///< In order, and apart.

  [[nodiscard]] std::size_t bad_channels() const;
  /// Of all the file's samples, in bad channels, spoilt stretches and bursts together.
  [[nodiscard]] double masked_fraction(std::size_t spectra) const;
};

enum class Masking { interference, only_dead_channels };

/// Reads the file once. The same file always gives the same mask.
Mask make_mask(const FilterbankFile& file, Masking masking = Masking::interference,
               const FilterbankJob& job = {});

}  // namespace pulsegrid
