#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

#include "app/io/sigproc.hpp"
#include "common/error.hpp"

namespace pulsegrid {
namespace {

template <typename T>
void unpack_words(const char* bytes, std::span<float> values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    T word{};
    std::memcpy(&word, bytes + i * sizeof word, sizeof word);
    values[i] = word;
  }
}

/// The earliest sample lies in the least significant bits of its byte.
template <unsigned bits>
void unpack_fields(const char* bytes, std::span<float> values) {
  constexpr unsigned per_byte = 8 / bits;
  static constexpr auto fields = [] {
    std::array<std::array<float, per_byte>, 256> table{};
    for (unsigned i = 0; i < 256 * per_byte; ++i) {
      table[i / per_byte][i % per_byte] =
          static_cast<float>((i / per_byte >> (i % per_byte * bits)) & ((1 << bits) - 1));
    }
    return table;
  }();
  const auto fields_at = [&](std::size_t i) {
    return fields[static_cast<std::uint8_t>(bytes[i / per_byte])].data();
  };
  const std::size_t whole = values.size() / per_byte * per_byte;
  for (std::size_t i = 0; i < whole; i += per_byte)
    std::memcpy(&values[i], fields_at(i), per_byte * sizeof(float));
  if (whole < values.size()) std::copy_n(fields_at(whole), values.size() - whole, &values[whole]);
}

}  // namespace

std::uint64_t SigprocHeader::spectra_in(std::uint64_t file_bytes) const {
  const std::uint64_t data_bits = 8 * (file_bytes - bytes);
  const std::uint64_t spectrum_bits = spectrum_values() * bits;
  const std::uint64_t spectra = data_bits / spectrum_bits;
  const char* const unit = is_series() ? "samples" : "spectra";
  if (data_bits % spectrum_bits >= 8) {
    throw Error(ExitCode::bad_input,
                "truncated, or its header is wrong: {} {} of {} bits take {} bytes, but {} follow the header",
                spectra, unit, spectrum_bits, (spectra * spectrum_bits + 7) / 8, data_bits / 8);
  }
  if (stated_spectra == 0) return spectra;
  // The last byte of a packed series need not be full.
  const auto stated = static_cast<std::uint64_t>(stated_spectra);
  if (stated > spectra || (spectra - stated) * spectrum_bits >= 8) {
    throw Error(ExitCode::bad_input, "the header's nsamples is {}, but the file holds {} {}", stated_spectra,
                spectra, unit);
  }
  return stated;
}

bool SigprocHeader::is_signed(std::string_view first_spectra) const {
  if (bits != 8 || signedness != Signedness::disputed) return bits == 8 && signedness == Signedness::yes;
  // Read the wrong way, a channel leaps by nearly 256 whenever its noise crosses the wrap.
  std::int64_t excess_if_unsigned = 0;
  for (std::size_t i = spectrum_values(); i < first_spectra.size(); ++i) {
    const char now = first_spectra[i];
    const char before = first_spectra[i - spectrum_values()];
    excess_if_unsigned += std::abs(static_cast<std::uint8_t>(now) - static_cast<std::uint8_t>(before)) -
                          std::abs(static_cast<std::int8_t>(now) - static_cast<std::int8_t>(before));
  }
  return excess_if_unsigned > 0;
}

void unpack_samples(std::string_view bytes, std::uint32_t bits, bool is_signed, std::span<float> values) {
  if (bits == 1) return unpack_fields<1>(bytes.data(), values);
  if (bits == 2) return unpack_fields<2>(bytes.data(), values);
  if (bits == 4) return unpack_fields<4>(bytes.data(), values);
  if (bits == 16) return unpack_words<std::uint16_t>(bytes.data(), values);
  if (bits == 32) return unpack_words<float>(bytes.data(), values);
  if (is_signed) return unpack_words<std::int8_t>(bytes.data(), values);
  unpack_words<std::uint8_t>(bytes.data(), values);
}

}  // namespace pulsegrid
