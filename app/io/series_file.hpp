#pragma once

// BRP4's time series: a header of 1,168 bytes and 4-bit or 8-bit samples, usually gzip-compressed.

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace pulsegrid {

struct SeriesHeader {
  std::uint32_t samples = 0;
  double sample_time_s = 0;
  double scale = 0;  ///< Stored levels for each unit of the signal.
  double start_mjd = 0;
  double centre_frequency_mhz = 0;
  double right_ascension = 0;  ///< hhmmss.s
  double declination = 0;      ///< ddmmss.s
  double dispersion_measure = 0;
  std::string source;
};

struct Series {
  SeriesHeader header;
  std::vector<float> samples;
  std::string digest;  ///< Of the contents, however they are compressed or named.
};

SeriesHeader read_series_header(const std::filesystem::path& path);
Series read_series(const std::filesystem::path& path);

/// Writes 4-bit samples if the name says .bin4 and 8-bit ones if it says .binary. The sample count and the
/// scale come from the samples, not from `header`.
void write_series(const std::filesystem::path& path, const SeriesHeader& header,
                  std::span<const float> samples);

}  // namespace pulsegrid
