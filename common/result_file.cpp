#include "common/result_file.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/text.hpp"

namespace pulsegrid {
namespace {

constexpr std::string_view end_marker = "%DONE%";

ResultRow parse_row(std::string_view line, std::string_view place) {
  const auto words = split_words(line);
  std::array<double, 7> values{};
  if (words.size() != values.size()) {
    throw Error(ExitCode::bad_input, "{}: a candidate has 7 columns, not {}", place, words.size());
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto value = parse_number(words[i]);
    if (!value || !std::isfinite(*value)) {
      throw Error(ExitCode::bad_input, "{}: column {} is not a finite number", place, i + 1);
    }
    values[i] = *value;
  }
  const auto [frequency, period, radius, phase, sigma, score, harmonics] = values;
  constexpr std::array harmonic_counts{1.0, 2.0, 4.0, 8.0, 16.0};
  if (std::ranges::count(harmonic_counts, harmonics) == 0) {
    throw Error(ExitCode::bad_input, "{}: the number of harmonics must be 1, 2, 4, 8 or 16", place);
  }
  return {frequency, period, radius, phase, sigma, score, static_cast<int>(harmonics)};
}

}  // namespace

std::string format_result(const ResultFile& result) {
  std::string text;
  for (const auto& comment : result.comments) text += fmt::format("% {}\n", printable(comment));
  for (const auto& row : result.rows) {
    text += fmt::format("{:.12f} {:.12f} {:.12f} {:.12f} {:g} {:g} {}\n", row.frequency_hz, row.period_s,
                        row.radius_lt_s, row.phase_rad, row.sigma, row.score, row.harmonics);
  }
  return fmt::format("{}{}\n", text, end_marker);
}

ResultFile parse_result(std::string_view text, std::string_view name) {
  ResultFile result;
  bool ended = false;
  std::size_t number = 0;
  for (const auto raw : split_lines(text)) {
    const auto line = trim(raw);
    const auto place = fmt::format("{}: line {}", name, ++number);
    if (line.empty()) continue;
    if (ended) throw Error(ExitCode::bad_input, "{}: text after {}", place, end_marker);
    if (line == end_marker) {
      ended = true;
    } else if (line.starts_with('%')) {
      result.comments.emplace_back(trim(line.substr(1)));
    } else if (result.rows.size() == max_result_rows) {
      throw Error(ExitCode::bad_input, "{}: more than {} candidates", place, max_result_rows);
    } else {
      result.rows.push_back(parse_row(line, place));
    }
  }
  if (!ended) throw Error(ExitCode::bad_input, "{}: incomplete, as it has no {} line", name, end_marker);
  return result;
}

ResultFile read_result(const std::filesystem::path& path) {
  return parse_result(read_file(path, max_result_bytes), path.string());
}

}  // namespace pulsegrid
