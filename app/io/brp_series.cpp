// BRP4's time series: a header of 1,168 bytes and 4-bit or 8-bit samples, usually gzip-compressed.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <optional>

#include "app/io/series_formats.hpp"
#include "common/error.hpp"
#include "common/hash.hpp"
#include "common/text.hpp"

namespace pulsegrid {
namespace {

static_assert(std::endian::native == std::endian::little);

struct StoredHeader {
  double sample_time_us, duration_s, start_mjd, centre_frequency_mhz, channel_width_mhz, right_ascension,
      declination, galactic_l, galactic_b, azimuth, zenith_angle, ast, lst, dispersion_measure, scale;
  std::uint32_t unused_sizes[2], samples;
  std::uint16_t samples_per_record, channels, ifs, lag_format, sum, level;
  char source[256], original_file[256], project[256], observers[256];
};
static_assert(sizeof(StoredHeader) == 1168);

/// BRP4 ignores what follows the samples. A little is padding; more means that the header or name is wrong.
constexpr std::size_t max_trailing_bytes = 64;

enum class Depth { four_bits, eight_bits };

std::optional<Depth> depth_named_by(const std::filesystem::path& path) {
  const auto name = path.filename().string();
  const bool four = name.find(".bin4") != std::string::npos;
  const bool eight = name.find(".binary") != std::string::npos;
  if (four == eight) return std::nullopt;
  return four ? Depth::four_bits : Depth::eight_bits;
}

std::size_t stored_bytes(std::size_t samples, Depth depth) {
  return depth == Depth::four_bits ? (samples + 1) / 2 : samples;
}

SeriesHeader parse_brp_header(std::string_view bytes) {
  StoredHeader stored{};
  if (bytes.size() < sizeof stored) {
    throw Error(ExitCode::bad_input, "truncated header: {} of its {} bytes", bytes.size(), sizeof stored);
  }
  std::memcpy(&stored, bytes.data(), sizeof stored);
  const bool has_position = stored.right_ascension != 0 || stored.declination != 0;
  SeriesHeader header{.samples = stored.samples,
                      .sample_time_s = stored.sample_time_us * 1e-6,
                      .scale = stored.scale,
                      .start_mjd = stored.start_mjd,
                      .centre_frequency_mhz = stored.centre_frequency_mhz,
                      .right_ascension = stored.right_ascension,
                      .declination = stored.declination,
                      .dispersion_measure = stored.dispersion_measure,
                      .source = printable({stored.source, ::strnlen(stored.source, sizeof stored.source)}),
                      .has_position = has_position,
                      .has_dispersion_measure = has_position || stored.dispersion_measure != 0};
  check_sample_count(header.samples);
  check_description(header);
  require_within("the header's scale", stored.scale, 1e-30, 1e30);
  return header;
}

/// The name decides; where it is silent, as BOINC's logical names may be, the length does.
Depth find_depth(const std::filesystem::path& path, std::size_t samples, std::size_t bytes) {
  const bool fits_four_bits = bytes <= stored_bytes(samples, Depth::four_bits) + max_trailing_bytes;
  const Depth depth = depth_named_by(path).value_or(fits_four_bits ? Depth::four_bits : Depth::eight_bits);
  const std::size_t needed = stored_bytes(samples, depth);
  const int bits = depth == Depth::four_bits ? 4 : 8;
  if (bytes < needed) {
    throw Error(ExitCode::bad_input,
                "truncated: the header's {} samples of {} bits take {} bytes, but {} follow", samples, bits,
                needed, bytes);
  }
  if (bytes > needed + max_trailing_bytes) {
    throw Error(ExitCode::bad_input,
                "the header's {} samples of {} bits take {} bytes, but at least {} follow "
                "(.bin4 files hold 4 bits a sample, .binary files 8)",
                samples, bits, needed, bytes);
  }
  return depth;
}

std::vector<float> decode(std::string_view bytes, Depth depth, const SeriesHeader& header) {
  std::array<float, 256> values{};
  for (int level = -128; level < 128; ++level) {
    values[static_cast<std::uint8_t>(level)] = static_cast<float>(level / header.scale);
  }
  std::vector<float> samples(depth == Depth::four_bits ? 2 * bytes.size() : bytes.size());
  float* next = samples.data();
  for (const auto byte : std::span(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size())) {
    if (depth == Depth::four_bits) *next++ = values[byte >> 4];
    *next++ = values[depth == Depth::four_bits ? byte & 15 : byte];
  }
  samples.resize(header.samples);
  return samples;
}

}  // namespace

Series read_brp_series(GzipReader& file, const std::filesystem::path& path, SeriesPart part) {
  const std::string header_bytes = file.read(sizeof(StoredHeader));
  const SeriesHeader header = parse_brp_header(header_bytes);
  if (part == SeriesPart::header) return {header};
  std::string body = file.read(header.samples + max_trailing_bytes + 1);
  const Depth depth = find_depth(path, header.samples, body.size());
  body.resize(stored_bytes(header.samples, depth));
  return {header, decode(body, depth, header), sha256_hex(header_bytes + sha256_hex(body))};
}

std::string format_brp_series(const std::filesystem::path& path, const SeriesHeader& header,
                              std::span<const float> samples) {
  const auto depth = depth_named_by(path);
  if (!depth) {
    throw Error(ExitCode::usage,
                "{}: name it .tim for float samples, .binary for 8-bit ones or .bin4 for 4-bit ones",
                path.string());
  }
  const bool four_bits = depth == Depth::four_bits;
  const auto count = static_cast<double>(samples.size());
  const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / count;
  double variance = 0;
  double furthest = 0;
  for (const float sample : samples) {
    variance += (sample - mean) * (sample - mean) / count;
    furthest = std::max(furthest, std::abs(sample - mean));
  }
  // Sixteen levels keep the most signal at three to a standard deviation; 256 have room for the extremes.
  const double scale = four_bits ? 3 / std::sqrt(variance) : 127 / furthest;

  StoredHeader stored{.sample_time_us = header.sample_time_s * 1e6,
                      .duration_s = header.sample_time_s * count,
                      .start_mjd = static_cast<double>(header.start_mjd),
                      .centre_frequency_mhz = header.centre_frequency_mhz,
                      .right_ascension = header.right_ascension,
                      .declination = header.declination,
                      .dispersion_measure = header.dispersion_measure,
                      .scale = scale,
                      .samples = static_cast<std::uint32_t>(samples.size())};
  header.source.copy(stored.source, sizeof stored.source - 1);
  std::string bytes(reinterpret_cast<const char*>(&stored), sizeof stored);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const double level = (samples[i] - mean) * scale;
    const auto code = four_bits ? std::clamp(std::lround(level + 7.5), 0L, 15L) : std::lround(level);
    if (four_bits && i % 2 == 1) {
      bytes.back() = static_cast<char>(bytes.back() | code);
    } else {
      bytes.push_back(static_cast<char>(four_bits ? code << 4 : code));
    }
  }
  return bytes;
}

}  // namespace pulsegrid
