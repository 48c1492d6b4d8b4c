// PRESTO's time series: bare floats in a .dat, described by the .inf beside it.

#include <algorithm>
#include <numeric>

#include "app/io/inf_file.hpp"
#include "app/io/series_formats.hpp"
#include "app/io/sigproc.hpp"
#include "common/blaming.hpp"
#include "common/files.hpp"
#include "common/hash.hpp"

namespace pulsegrid {
namespace {

constexpr std::size_t max_inf_bytes = 1 << 20;

/// Padding at any other level would be a step, whose power spreads over the spectrum.
void pad_with_the_mean(std::span<float> samples, std::span<const SampleRange> recorded) {
  double sum = 0;
  double count = 0;
  for (const auto [first, last] : recorded) {
    sum = std::accumulate(samples.begin() + first, samples.begin() + last + 1, sum);
    count += last + 1 - first;
  }
  const auto mean = static_cast<float>(sum / count);
  auto gap = samples.begin();
  for (const auto [first, last] : recorded) {
    std::fill(gap, std::max(gap, samples.begin() + first), mean);
    gap = samples.begin() + last + 1;
  }
  std::fill(gap, samples.end(), mean);
}

/// What the .inf says rather than how it is saved, so that new line endings or notes cost no finished work.
std::string meaning_of(const InfFile& inf) {
  std::string meaning = format_tim_header(inf.header, 32) + inf.header.telescope;
  for (const auto [first, last] : inf.recorded) meaning += fmt::format(" {} {}", first, last);
  return meaning;
}

}  // namespace

Series read_presto_series(GzipReader& file, const std::filesystem::path& inf_path, SeriesPart part) {
  if (std::error_code unknown; !std::filesystem::exists(inf_path, unknown)) {
    throw Error(ExitCode::bad_input, "a PRESTO .dat needs its description, {}, which is missing",
                inf_path.string());
  }
  const std::string text = read_file(inf_path, max_inf_bytes);
  const InfFile inf = blaming(inf_path, [&] { return parse_inf(text); });
  const std::uint64_t needed = std::uint64_t{inf.header.samples} * sizeof(float);
  const auto require_needed = [&](std::uint64_t length) {
    if (length == needed) return;
    throw Error(ExitCode::bad_input, "{} says {} samples ({} bytes), but the file holds {}{} ({} bytes)",
                inf_path.filename().string(), inf.header.samples, needed,
                length > needed && file.compressed() ? "at least " : "", length / sizeof(float), length);
  };
  require_needed(file.length(needed));
  if (part == SeriesPart::header) return {inf.header};

  file.seek(0);
  const std::string bytes = file.read(needed);
  require_needed(bytes.size());
  Series series{inf.header, std::vector<float>(inf.header.samples),
                sha256_hex(meaning_of(inf) + sha256_hex(bytes))};
  unpack_samples(bytes, 32, false, series.samples);
  pad_with_the_mean(series.samples, inf.recorded);
  return series;
}

}  // namespace pulsegrid
