// SIGPROC's time series.

#include <algorithm>
#include <cmath>
#include <cstring>

#include "app/io/series_formats.hpp"
#include "app/io/sigproc.hpp"
#include "app/search/shape.hpp"
#include "common/error.hpp"
#include "common/files.hpp"
#include "common/hash.hpp"

namespace pulsegrid {
namespace {

/// Rounding adds step² / 12 to the variance: 0.2% of it at this many steps to a standard deviation.
constexpr float min_steps_per_deviation = 6.5;

/// Of the white noise alone: differences shed red noise, and their median ignores pulses.
float white_deviation(std::span<const float> samples) {
  constexpr std::size_t enough = 8192;
  const std::size_t stride = (samples.size() / enough) | 1;
  std::vector<float> steps;
  for (std::size_t i = 1; i < samples.size(); i += stride)
    steps.push_back(std::abs(samples[i] - samples[i - 1]));
  if (steps.empty()) return 0;
  const auto median = steps.begin() + std::ssize(steps) / 2;
  std::nth_element(steps.begin(), median, steps.end());
  return *median / 0.9539F;  // The median of |a - b| for two draws of unit Gaussian noise.
}

template <typename Level>
std::string rounded_tim(const SeriesHeader& header, std::span<const float> samples, float low, float range) {
  std::string bytes = format_tim_header(header, 8 * sizeof(Level));
  const std::size_t start = bytes.size();
  bytes.resize(start + samples.size() * sizeof(Level));
  char* const levels = bytes.data() + start;
  const float gain = std::numeric_limits<Level>::max() / range;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const float above_low = (samples[i] - low) * gain + 0.5F;
    const auto level = static_cast<Level>(above_low);
    std::memcpy(levels + i * sizeof level, &level, sizeof level);
  }
  return bytes;
}

}  // namespace

Series read_tim_series(GzipReader& file, SeriesPart part) {
  const SigprocHeader stored = parse_sigproc_header(file.read(max_sigproc_header_bytes));
  if (!stored.is_series()) {
    throw Error(ExitCode::bad_input,
                "it is a filterbank of {} channels, not a time series; `pulsegrid prepare` dedisperses it",
                stored.channels_mhz.size());
  }
  if (stored.ifs != 1) throw Error(ExitCode::bad_input, "it holds {} IFs, but a series has one", stored.ifs);
  const std::uint64_t most = stored.bytes + std::uint64_t{max_samples} * stored.bits / 8;
  const std::uint64_t length = file.length(most);
  if (length > most) throw Error(ExitCode::bad_input, "it holds more than {} samples", max_samples);
  const std::uint64_t samples = stored.spectra_in(length);
  require_within("its sample count", static_cast<double>(samples), min_samples, max_samples);
  Series series{stored.description};
  series.header.samples = static_cast<std::uint32_t>(samples);
  if (part == SeriesPart::header) return series;

  file.seek(0);
  const std::string bytes = file.read(length);
  if (bytes.size() != length) throw Error(ExitCode::bad_input, "it shrank while it was read");
  const auto body = std::string_view(bytes).substr(stored.bytes);
  series.samples.resize(samples);
  unpack_samples(body, stored.bits, stored.is_signed(body), series.samples);
  series.digest = sha256_hex(bytes);
  return series;
}

void write_compact_series(const std::filesystem::path& path, const SeriesHeader& header,
                          std::span<const float> samples) {
  const auto [low, high] = std::ranges::minmax(samples);
  const float range = high - low;
  const float steps = range / white_deviation(samples) * min_steps_per_deviation;
  if (steps <= 255)
    return write_file_atomically(path, rounded_tim<std::uint8_t>(header, samples, low, range));
  if (steps <= 65535)
    return write_file_atomically(path, rounded_tim<std::uint16_t>(header, samples, low, range));
  write_series(path, header, samples);
}

}  // namespace pulsegrid
