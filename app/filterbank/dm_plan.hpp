#pragma once

#include <cstdint>
#include <vector>

#include "app/filterbank/filterbank_file.hpp"

namespace pulsegrid {

struct DmTrial {
  double dm = 0;                   ///< pc/cm³
  std::uint32_t downsampling = 1;  ///< Spectra to a sample of the series.

  bool operator==(const DmTrial&) const = default;
};

/// Whatever is negative or zero here is fitted to the file.
struct DmRange {
  double min_dm = 0;
  double max_dm = -1;
  double step = 0;
  std::uint32_t downsampling = 0;
};

/// In rising order, and always from DM 0, by which interference is known.
std::vector<DmTrial> plan_dms(const FilterbankFile& file, const DmRange& range = {});

/// The downsampling that the default plan has at this DM.
std::uint32_t downsampling_at(const FilterbankFile& file, double dm);

/// The default plan's step at this DM.
double dm_step_at(const FilterbankFile& file, double dm);

/// Seconds by which a pulse reaches `mhz` later than `reference_mhz`.
double dispersion_delay_s(double dm, double mhz, double reference_mhz);

/// Every series spans the whole recording, so those of one downsampling have one length. Their times are
/// those of the highest channel.
SeriesHeader series_header(const FilterbankFile& file, const DmTrial& trial);

/// A trial that leaves too few or too many samples, or whose delays outgrow the file or the memory, is bad
/// input.
void check_trial(const FilterbankFile& file, const DmTrial& trial);

}  // namespace pulsegrid
