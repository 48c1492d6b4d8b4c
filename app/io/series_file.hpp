#pragma once

// Time series in BRP4's, SIGPROC's and PRESTO's formats; see docs/formats.md.

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace pulsegrid {

struct SeriesHeader {
  std::uint32_t samples = 0;
  double sample_time_s = 0;
  double scale = 0;                 ///< Stored levels for each unit of the signal.
  long double start_mjd = 0;        ///< Of the first sample, to a nanosecond; 0 if the file does not say.
  double centre_frequency_mhz = 0;  ///< Of the band in BRP4's files, of the highest channel in the others.
  double right_ascension = 0;       ///< hhmmss.s
  double declination = 0;           ///< ddmmss.s
  double dispersion_measure = 0;
  std::string source;
  std::string telescope;  ///< As PRESTO names it; empty if the file does not say.
  bool barycentric = false;
  bool has_position = false;  ///< False where the position is missing or a placeholder.
  bool has_dispersion_measure = false;
};

struct Series {
  SeriesHeader header;
  std::vector<float> samples;  ///< All finite, and about zero unless the file is BRP4's.
  std::string digest;          ///< Of the contents, however they are compressed or named.
};

/// A SIGPROC file is known by its contents, and a PRESTO pair by the name of its .dat or its .inf. Any other
/// file is BRP4's.
SeriesHeader read_series_header(const std::filesystem::path& path);
Series read_series(const std::filesystem::path& path);

/// Whether it is a SIGPROC file of several channels, which must be dedispersed into series first.
bool is_filterbank(const std::filesystem::path& path);

/// Whether it names a PRESTO .dat or .inf, which cannot travel as one file.
bool is_presto_pair(const std::filesystem::path& path);

/// Writes SIGPROC's float32 samples if the name ends in .tim, and BRP4's 4-bit or 8-bit ones if it says .bin4
/// or .binary. The sample count and the scale come from the samples, not from `header`.
void write_series(const std::filesystem::path& path, const SeriesHeader& header,
                  std::span<const float> samples);

/// Writes a .tim of 8, 16 or 32 bits: the fewest whose rounding adds under 0.2% to the power of the noise.
void write_compact_series(const std::filesystem::path& path, const SeriesHeader& header,
                          std::span<const float> samples);

}  // namespace pulsegrid
