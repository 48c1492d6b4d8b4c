#include "app/run/outputs.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "app/io/checkpoint_file.hpp"
#include "common/files.hpp"
#include "common/hash.hpp"

namespace pulsegrid {
namespace {

namespace fs = std::filesystem;

std::string seal(std::string_view fingerprint, const std::vector<ResultRow>& rows) {
  return fmt::format("seal: {}", sha256_hex(fmt::format("{}\n{}", fingerprint, format_result({{}, rows}))));
}

fs::path resolved(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path), error);
  return error ? path : real;
}

void require_writable(const fs::path& path) {
  std::error_code unknown;
  if (fs::is_directory(path, unknown))
    throw Error(ExitCode::cannot_write, "{}: it is a folder", path.string());
  const fs::path needed = fs::is_other(path, unknown) ? path : resolved(path).parent_path() / ".";
  if (::access(needed.c_str(), W_OK) != 0)
    throw errno_error(ExitCode::cannot_write, path.string(), "cannot write");
}

}  // namespace

void check_outputs(const SearchFlags& flags) {
  std::set<fs::path> taken{resolved(flags.bank)};
  if (!flags.zap_list.empty()) taken.insert(resolved(flags.zap_list));
  for (const auto& input : flags.inputs) taken.insert(resolved(input));

  std::vector<fs::path> written(flags.outputs.begin(), flags.outputs.end());
  if (!flags.checkpoint.empty())
    std::ranges::copy(CheckpointFile(flags.checkpoint).paths(), std::back_inserter(written));
  for (const auto& path : written) {
    if (path.empty()) throw Error(ExitCode::usage, "an output's name is empty");
    require_writable(path);
    if (std::error_code unknown; !fs::is_other(path, unknown) && !taken.insert(resolved(path)).second) {
      throw Error(ExitCode::usage, "{}: writing it would replace another file of this run", path.string());
    }
  }
}

void write_output(const std::string& path, const LoadedSeries& series, const SearchFlags& flags,
                  std::string_view backend, std::vector<ResultRow> rows) {
  const SeriesHeader& header = series.header;
  const std::vector<std::string> comments{
      fmt::format("Pulsegrid {}, {}", PULSEGRID_VERSION, backend),
      fmt::format("series: {}, MJD {}, DM {}, {} samples of {:g} s, padded to {}", header.source,
                  header.start_mjd, header.dispersion_measure, header.samples, header.sample_time_s,
                  series.observation.shape.padded),
      fmt::format("flags: {}", fmt::join(to_arguments(flags.settings), " ")), seal(series.fingerprint, rows),
      "columns: frequency (Hz), period (s), radius (lt-s), phase (rad), sigma, score, harmonics"};
  write_file_atomically(path, format_result({comments, std::move(rows)}, flags.exact_scores));
}

bool holds_result(const std::string& path, std::string_view fingerprint) {
  if (std::error_code unknown; !fs::is_regular_file(path, unknown)) return false;
  try {
    const ResultFile result = read_result(path);
    return std::ranges::count(result.comments, seal(fingerprint, result.rows)) > 0;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace pulsegrid
