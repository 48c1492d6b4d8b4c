#pragma once

// What SIGPROC's filterbanks and time series share: the header and the packing of samples.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "app/io/series_file.hpp"

namespace pulsegrid {

inline constexpr std::size_t sigproc_signature_bytes = 16;
inline constexpr std::uint32_t max_channels = 1 << 16;
inline constexpr std::size_t max_sigproc_header_bytes = 1 << 21;  ///< Room for a table of as many channels.

/// Writers disagree on what a positive `signed` means.
enum class Signedness { no, yes, disputed };

struct SigprocHeader {
  SeriesHeader description;  ///< Without the sample count, which the file's length gives.
  std::size_t bytes = 0;     ///< Of the header; the samples follow.
  std::uint32_t bits = 0;
  std::uint32_t ifs = 1;
  std::vector<double> channels_mhz;  ///< In the file's order. A series has one.
  std::int64_t stated_spectra = 0;   ///< 0 if it does not say.
  Signedness signedness = Signedness::no;

  [[nodiscard]] bool is_series() const { return channels_mhz.size() == 1; }
  [[nodiscard]] std::size_t spectrum_values() const { return channels_mhz.size() * ifs; }

  /// A length that the header contradicts is bad input.
  [[nodiscard]] std::uint64_t spectra_in(std::uint64_t file_bytes) const;

  /// Whether 8-bit samples are signed. Where the header is disputed, some of the first spectra decide.
  [[nodiscard]] bool is_signed(std::string_view first_spectra) const;
};

bool starts_like_sigproc(std::string_view bytes);

/// Parses the start of a file. Its complaints leave the naming of the file to the caller.
SigprocHeader parse_sigproc_header(std::string_view bytes);

/// The header of a time series with unsigned or float samples.
std::string format_tim_header(const SeriesHeader& header, int bits);

/// Fills `values` from the start of `bytes`.
void unpack_samples(std::string_view bytes, std::uint32_t bits, bool is_signed, std::span<float> values);

}  // namespace pulsegrid
