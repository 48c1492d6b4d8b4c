#include "app/io/zap_file.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "common/files.hpp"
#include "common/search/number_table.hpp"
#include "common/text.hpp"

namespace pulsegrid {
namespace {

constexpr std::size_t max_bands = 1'000'000;
constexpr std::array<std::string_view, 2> edge_columns{"low frequency", "high frequency"};
constexpr std::array<std::string_view, 2> centre_columns{"frequency", "width"};
constexpr std::array<std::string_view, 3> birds_columns{"harmonic count", "grow flag", "barycentric flag"};
constexpr std::string_view how_to_convert =
    "`pulsegrid prepare --zap FILE --zap-dialect presto|peasoup|birds --out DIR` writes such a list in "
    "BRP4's dialect";

/// An observatory's speed about the barycentre, over that of light.
constexpr double max_doppler_shift = 1.03e-4;

using ZapRow = std::span<const double>;

/// Calls `use_row` with each row, and whether it follows PRESTO's B.
void read_zap_rows(const std::filesystem::path& path, std::span<const std::string_view> columns,
                   std::function<void(std::string_view)> use_heading,
                   const std::function<void(ZapRow, bool)>& use_row) {
  bool marked = false;
  const auto take_mark = [&](std::vector<std::string_view>& fields) {
    if (fields[0] == "P" && fields.size() == 3 && parse_number(fields[2])) {
      throw Error(
          ExitCode::bad_input,
          "there is no catalogue to look up the pulsar {} in; write the line as FREQUENCY WIDTH {} 1 1",
          printable(fields[1].substr(0, 40)), fields[2]);
    }
    const bool apart = fields[0] == "B" && fields.size() > 1 && parse_number(fields[1]);
    marked = apart || (fields[0].starts_with('B') && parse_number(fields[0].substr(1)));
    if (marked) fields[0].remove_prefix(1);
    if (apart) fields.erase(fields.begin());
  };
  read_number_table(path, {columns, max_bands, birds_columns, std::move(use_heading), take_mark},
                    [&](ZapRow row) { use_row(row, marked); });
}

std::optional<ZapDialect> dialect_named_by(std::string_view heading) {
  const auto has = [&](const char* word) { return heading.find(word) != heading.npos; };
  if (has("makezaplist")) return ZapDialect::presto;
  if (has("harm") && has("width")) return ZapDialect::birds;
  if (has("half-width") || has("half width") || has("half_width")) return ZapDialect::peasoup;
  if (has("full-width") || has("full width") || has("full_width")) return ZapDialect::presto;
  if (has("low") && has("high")) return ZapDialect::brp;
  return std::nullopt;
}

/// The name .zaplist settles nothing, as both PRESTO and peasoup use it.
ZapDialect find_dialect(const std::filesystem::path& path) {
  if (path.extension() == ".birds") return ZapDialect::birds;
  std::optional<ZapDialect> headed;
  std::optional<ZapDialect> shown;
  bool all_rise = true;
  double highest_hz = -1;
  const auto use_heading = [&](std::string_view heading) {
    headed = headed ? headed : dialect_named_by(heading);
  };
  read_zap_rows(path, centre_columns, use_heading, [&](ZapRow row, bool marked) {
    if (marked) shown = ZapDialect::presto;
    if (row.size() == 5) shown = ZapDialect::birds;
    all_rise &= row[1] >= row[0];
    highest_hz = std::max(highest_hz, row[0]);
  });
  if (shown) return *shown;
  // Only near zero is interference as wide as its frequency is high.
  if (all_rise && (highest_hz >= 10 || highest_hz < 0 || path.extension() == ".zap")) return ZapDialect::brp;
  if (headed) return *headed;
  throw Error(
      ExitCode::usage,
      "{}: its columns can be read in more than one way; give --zap-dialect {}presto (centre, full width), "
      "peasoup (centre, half-width) or birds (centre, full width, harmonics)",
      path.string(), all_rise ? "brp (low, high), " : "");
}

Band brp_band(ZapRow row, bool marked) {
  if (marked) throw Error(ExitCode::bad_input, "the B before it is PRESTO's; {}", how_to_convert);
  if (row[1] < row[0]) {
    throw Error(
        ExitCode::bad_input,
        "the band ends at {} Hz, below its start at {} Hz; give low and high, not centre and width. {}",
        row[1], row[0], how_to_convert);
  }
  return {row[0], row[1]};
}

bool birds_flag(ZapRow row, std::size_t column) {
  if (row.size() > column && row[column] != 0 && row[column] != 1) {
    throw Error(ExitCode::bad_input, "the {} must be 0 or 1, not {}", birds_columns[column - 2], row[column]);
  }
  return row.size() > column && row[column] == 1;
}

void add_centred_bands(std::vector<Band>& bands, ZapRow row, double half_width_hz, bool other_frame) {
  require_within("the width in Hz", row[1], 0, 1e9);
  const double harmonics = row.size() > 2 ? row[2] : 1;
  if (harmonics < 1 || harmonics != std::floor(harmonics)) {
    throw Error(ExitCode::bad_input, "the harmonic count must be a whole number from 1 up, not {}",
                harmonics);
  }
  if (harmonics + static_cast<double>(bands.size()) > max_bands) {
    throw Error(ExitCode::bad_input, "more than {} bands", max_bands);
  }
  const bool grows = birds_flag(row, 3);
  for (int harmonic = 1; harmonic <= harmonics; ++harmonic) {
    const double centre_hz = harmonic * row[0];
    const double reach_hz =
        half_width_hz * (grows ? harmonic : 1) + (other_frame ? max_doppler_shift * centre_hz : 0);
    bands.push_back({std::max(0.0, centre_hz - reach_hz), centre_hz + reach_hz});
  }
}

}  // namespace

std::vector<Band> read_zap_list(const std::filesystem::path& path, std::optional<ZapDialect> dialect,
                                bool barycentric_series) {
  if (!dialect) dialect = find_dialect(path);
  const auto& columns = dialect == ZapDialect::brp ? edge_columns : centre_columns;
  std::vector<Band> bands;
  read_zap_rows(path, columns, nullptr, [&](ZapRow row, bool marked) {
    if (row[0] < 0) throw Error(ExitCode::bad_input, "the frequency {} Hz is negative", row[0]);
    if (dialect == ZapDialect::brp) bands.push_back(brp_band(row, marked));
    if (row.size() > 2 && dialect != ZapDialect::birds) {
      throw Error(ExitCode::bad_input,
                  "expected 2 columns ({}) but found more, as only the birds dialect has",
                  fmt::join(columns, ", "));
    }
    if (dialect == ZapDialect::brp) return;
    require_within("the frequency in Hz", row[0], 0, 1e9);
    add_centred_bands(bands, row, dialect == ZapDialect::peasoup ? row[1] : row[1] / 2,
                      (marked || birds_flag(row, 4)) != barycentric_series);
  });
  if (bands.empty()) spdlog::warn("{}: the zap list has no bands, so nothing is zapped", path.string());
  return bands;
}

void write_zap_list(const std::filesystem::path& path, std::span<const Band> bands) {
  std::string text;
  for (const Band& band : bands) text += fmt::format("{} {}\n", band.low_hz, band.high_hz);
  write_file_atomically(path, text);
}

}  // namespace pulsegrid
