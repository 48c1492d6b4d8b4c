#include "common/search/result_file.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/text.hpp"

namespace pulsegrid {
namespace {

constexpr std::string_view end_marker = "%DONE%";

/// Takes the next line off `text`.
std::string_view next_line(std::string_view& text) {
  const std::string_view line(text.begin(),
                              std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }));
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  return line;
}

// A server reads thousands of results a second, so this allocates nothing.
ResultRow parse_row(std::string_view line) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  std::array<std::string_view, 7> words;
  std::size_t count = 0;
  for (const auto* start = line.begin(); start != line.end(); ++count) {
    const auto* const end = std::find_if(start, line.end(), is_blank);
    if (count < words.size()) words[count] = {start, end};
    start = std::find_if_not(end, line.end(), is_blank);
  }
  if (count != words.size()) throw Error(ExitCode::bad_input, "a candidate has 7 columns, not {}", count);
  std::array<double, 7> values{};
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto value = parse_number(words[i]);
    if (!value || !std::isfinite(*value)) {
      throw Error(ExitCode::bad_input, "column {} is not a finite number", i + 1);
    }
    values[i] = *value;
  }
  const auto [frequency, period, radius, phase, sigma, score, harmonics] = values;
  constexpr std::array harmonic_counts{1.0, 2.0, 4.0, 8.0, 16.0};
  if (std::ranges::count(harmonic_counts, harmonics) == 0) {
    throw Error(ExitCode::bad_input, "the number of harmonics must be 1, 2, 4, 8 or 16");
  }
  return {frequency, period, radius, phase, sigma, score, static_cast<int>(harmonics)};
}

void add_line(ResultFile& result, std::string_view line) {
  if (line.starts_with('%')) {
    result.comments.emplace_back(trim(line.substr(1)));
  } else if (result.rows.size() == max_result_rows) {
    throw Error(ExitCode::bad_input, "more than {} candidates", max_result_rows);
  } else {
    result.rows.push_back(parse_row(line));
  }
}

}  // namespace

std::string format_result(const ResultFile& result, bool exact_scores) {
  std::string text;
  for (const auto& comment : result.comments) text += fmt::format("% {}\n", printable(comment));
  const int digits = exact_scores ? 17 : 6;
  for (const auto& row : result.rows) {
    text +=
        fmt::format("{:.12f} {:.12f} {:.12f} {:.12f} {:.{}g} {:.{}g} {}\n", row.frequency_hz, row.period_s,
                    row.radius_lt_s, row.phase_rad, row.sigma, digits, row.score, digits, row.harmonics);
  }
  return fmt::format("{}{}\n", text, end_marker);
}

ResultFile parse_result(std::string_view text, std::string_view name) {
  ResultFile result;
  bool ended = false;
  std::size_t number = 0;
  try {
    while (!text.empty()) {
      const auto line = trim(next_line(text));
      ++number;
      if (line.empty()) continue;
      if (ended) throw Error(ExitCode::bad_input, "text after {}", end_marker);
      ended = line == end_marker;
      if (!ended) add_line(result, line);
    }
  } catch (const Error& error) {
    throw Error(error.code(), "{}: line {}: {}", name, number, error.what());
  }
  if (!ended) throw Error(ExitCode::bad_input, "{}: incomplete, as it has no {} line", name, end_marker);
  return result;
}

ResultFile read_result(const std::filesystem::path& path) {
  return parse_result(read_file(path, max_result_bytes), path.string());
}

}  // namespace pulsegrid
