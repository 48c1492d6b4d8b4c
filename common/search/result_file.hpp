#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace pulsegrid {

inline constexpr std::size_t max_result_rows = 100;
inline constexpr std::size_t max_result_bytes = 1 << 20;

/// The score of a candidate whose chance is too small for a double.
inline constexpr double max_score = 320;

/// One candidate of a result file.
struct ResultRow {
  double frequency_hz = 0;
  double period_s = 0;
  double radius_lt_s = 0;
  double phase_rad = 0;
  double sigma = 0;
  double score = 0;
  int harmonics = 0;

  bool operator==(const ResultRow&) const = default;
};

/// BRP4's result file.
struct ResultFile {
  std::vector<std::string> comments;  ///< Without their leading "% ".
  std::vector<ResultRow> rows;        ///< Best first.
};

/// Sigma and score get BRP4's six digits or, if `exact_scores`, all that it takes to read them back
/// unchanged.
std::string format_result(const ResultFile& result, bool exact_scores = false);

/// Anything but a complete, well-formed result is bad input, reported under `name`.
ResultFile parse_result(std::string_view text, std::string_view name);

ResultFile read_result(const std::filesystem::path& path);

}  // namespace pulsegrid
