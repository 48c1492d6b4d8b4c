#include "app/io/series_file.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "app/io/series_formats.hpp"
#include "app/io/sigproc.hpp"
#include "app/search/shape.hpp"
#include "common/blaming.hpp"
#include "common/files.hpp"

namespace pulsegrid {
namespace {

std::filesystem::path with_extension(std::filesystem::path path, const char* extension) {
  return path.replace_extension(extension);
}

/// The search pads with zeros, so an offset would be a step whose power spreads over the spectrum.
void subtract_mean(std::span<float> samples) {
  const double mean =
      std::reduce(samples.begin(), samples.end(), 0.0, [](double a, double b) { return a + b; }) /
      static_cast<double>(samples.size());
  // Beyond this, a sample less the mean could overflow.
  require_within("the mean of its samples", mean, -1e30, 1e30);
  for (float& sample : samples) sample = static_cast<float>(sample - mean);
}

Series read_any_series(const std::filesystem::path& named, SeriesPart part) {
  const auto path = named.extension() == ".inf" ? with_extension(named, ".dat") : named;
  return blaming(path, [&] {
    GzipReader file(path);
    const bool sigproc = starts_like_sigproc(file.read(sigproc_signature_bytes));
    file.seek(0);
    Series series = sigproc ? read_tim_series(file, part)
                    : path.extension() == ".dat"
                        ? read_presto_series(file, with_extension(path, ".inf"), part)
                        : read_brp_series(file, path, part);
    const auto bad =
        std::ranges::find_if(series.samples, [](float sample) { return !std::isfinite(sample); });
    if (bad != series.samples.end()) {
      throw Error(ExitCode::bad_input, "sample {} is {}, not a finite number", bad - series.samples.begin(),
                  *bad);
    }
    // BRP4's own files keep their offset, as its candidates depend on it.
    if (part == SeriesPart::whole && (sigproc || path.extension() == ".dat")) subtract_mean(series.samples);
    return series;
  });
}

}  // namespace

void check_sample_count(std::uint64_t samples) {
  require_within("the header's sample count", static_cast<double>(samples), min_samples, max_samples);
}

void check_description(const SeriesHeader& header) {
  require_within("the header's sample time in microseconds", header.sample_time_s * 1e6, 1e-3, 1e9);
  require_within("the header's start (MJD)", static_cast<double>(header.start_mjd), 0, 1e7);
  require_within("the header's frequency in MHz", header.centre_frequency_mhz, 0, 1e9);
  require_within("the header's right ascension (hhmmss.s)", header.right_ascension, 0, 240000);
  require_within("the header's declination (ddmmss.s)", header.declination, -900000, 900000);
  require_within("the header's DM", header.dispersion_measure, -1e6, 1e6);
}

SeriesHeader read_series_header(const std::filesystem::path& path) {
  return read_any_series(path, SeriesPart::header).header;
}

Series read_series(const std::filesystem::path& path) { return read_any_series(path, SeriesPart::whole); }

bool is_filterbank(const std::filesystem::path& path) {
  return blaming(path, [&] {
    const std::string start = GzipReader(path).read(max_sigproc_header_bytes);
    return starts_like_sigproc(start) && !parse_sigproc_header(start).is_series();
  });
}

bool is_presto_pair(const std::filesystem::path& path) {
  if (path.extension() != ".dat") return path.extension() == ".inf";
  return blaming(path, [&] { return !starts_like_sigproc(GzipReader(path).read(sigproc_signature_bytes)); });
}

void write_series(const std::filesystem::path& path, const SeriesHeader& header,
                  std::span<const float> samples) {
  if (path.extension() != ".tim")
    return write_file_atomically(path, format_brp_series(path, header, samples));
  write_file_atomically(path,
                        format_tim_header(header, 32)
                            .append(reinterpret_cast<const char*>(samples.data()), samples.size_bytes()));
}

}  // namespace pulsegrid
