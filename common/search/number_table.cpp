#include "common/search/number_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <fstream>
#include <vector>

#include "common/error.hpp"
#include "common/text.hpp"

namespace pulsegrid {
namespace {

constexpr std::size_t max_line_bytes = 1 << 16;
constexpr std::size_t max_title_lines = 100;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Reads up to an LF, a CRLF or a CR.
bool read_line(std::streambuf& file, std::string& line) {
  constexpr int end = std::streambuf::traits_type::eof();
  line.clear();
  if (file.sgetc() == end) return false;
  for (int byte = file.sbumpc(); byte != end && byte != '\n'; byte = file.sbumpc()) {
    if (byte == '\r' && file.sgetc() != '\n') break;
    if (byte == 0) throw Error(ExitCode::bad_input, "this is not plain text; save it as ASCII or UTF-8");
    if (line.size() == max_line_bytes)
      throw Error(ExitCode::bad_input, "longer than {} bytes", max_line_bytes);
    line.push_back(static_cast<char>(byte));
  }
  return true;
}

/// A spreadsheet's failed cell also starts with #, and its row must not vanish as a comment.
std::size_t comment_start(std::string_view line) {
  constexpr std::array failed_cells{"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
  const std::size_t mark = std::min(line.find('#'), line.size());
  const auto follows = [&](const char* cell) { return line.substr(mark).starts_with(cell); };
  return std::ranges::any_of(failed_cells, follows) ? line.size() : mark;
}

std::vector<std::string_view> fields_of(std::string_view line) {
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  if (trim(line).starts_with('%')) return {};
  return split_words(line.substr(0, comment_start(line)), " \t\r,;\"");
}

/// A row with a slip of the keyboard, units or a word in its first cell must not pass for a title.
bool is_title(std::span<const std::string_view> fields, std::size_t columns) {
  const auto is_number = [](std::string_view field) { return parse_number(field).has_value(); };
  const bool rest_are_numbers =
      fields.size() >= columns &&
      std::ranges::all_of(fields.subspan(fields.size() == columns + 1 ? 2 : 1), is_number);
  const bool starts_with_digit = is_digit(fields.front().front());
  const bool is_dated_title = fields.size() > columns && std::ranges::any_of(fields, is_number);
  return !is_number(fields.front()) && !rest_are_numbers && (!starts_with_digit || is_dated_title);
}

/// Columns count by position, so headings that name them in another order would be misread.
void check_headings(std::span<const std::string_view> fields, std::span<const std::string_view> columns) {
  const auto same_letter = [](unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
  };
  std::vector<std::size_t> places;
  for (const auto column : columns) {
    const auto name = split_words(column).front();
    const auto heading = std::ranges::find_if(fields, [&](std::string_view field) {
      return std::search(field.begin(), field.end(), name.begin(), name.end(), same_letter) != field.end();
    });
    if (heading == fields.end()) return;
    places.push_back(static_cast<std::size_t>(heading - fields.begin()));
  }
  if (!std::ranges::is_sorted(places)) {
    throw Error(ExitCode::bad_input, "the columns must be in the order {}", fmt::join(columns, ", "));
  }
}

/// Whether commas stand inside numbers, as in "0,5 1" and "1,000.5;2", rather than between them.
bool has_commas_in_numbers(std::span<const std::string_view> fields) {
  bool comma_between_digits = false;
  bool other_separator = false;
  for (std::size_t i = 1; i < fields.size(); ++i) {
    const std::string_view left = fields[i - 1];
    const std::string_view right = fields[i];
    const std::string_view gap(left.data() + left.size(), right.data());
    other_separator |= gap.find(',') == gap.npos || gap.find('"') != gap.npos;
    comma_between_digits |= gap == "," && is_digit(left.back()) && is_digit(right.front()) &&
                            left.find('.') == left.npos &&
                            (right.find('.') == right.npos || right.find('.') == 3);
  }
  return comma_between_digits && other_separator;
}

void parse_row(std::span<const std::string_view> fields, const TableFormat& format,
               std::vector<double>& row) {
  const std::size_t required = format.columns.size();
  if (has_commas_in_numbers(fields)) {
    throw Error(ExitCode::bad_input, "write numbers with a decimal point and no commas inside");
  }
  if (fields.size() < required || (fields.size() > required && format.optional_columns.empty())) {
    throw Error(ExitCode::bad_input, "expected {} columns ({}) but found {}", required,
                fmt::join(format.columns, ", "), fields.size());
  }
  row.clear();
  for (const auto field : fields.first(std::min(fields.size(), required + format.optional_columns.size()))) {
    const auto value = parse_number(field);
    if (!value || !std::isfinite(*value)) {
      throw Error(
          ExitCode::bad_input, "the {} \"{}\" is not a finite number",
          row.size() < required ? format.columns[row.size()] : format.optional_columns[row.size() - required],
          printable(field.substr(0, 40)));
    }
    row.push_back(*value);
  }
}

void show_heading(std::string line, const TableFormat& format) {
  for (char& letter : line) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  if (format.use_heading) format.use_heading(line);
}

/// Parsing up to the limit would take many seconds and a gigabyte, so a file that is long enough to pass it
/// is skimmed first, for lines that start like a number.
void refuse_too_many_rows(const std::filesystem::path& path, const TableFormat& format) {
  std::error_code not_a_file;
  const auto bytes = std::filesystem::file_size(path, not_a_file);
  if (not_a_file || bytes <= 2 * format.columns.size() * format.max_rows) return;
  std::ifstream file(path, std::ios::binary);
  std::string block(1 << 17, '\0');
  std::size_t rows = 0;
  bool at_line_start = true;
  while (const auto count = file.rdbuf()->sgetn(block.data(), std::ssize(block))) {
    const std::string_view text(block.data(), static_cast<std::size_t>(count));
    const char ending = text.find('\n') == text.npos ? '\r' : '\n';
    for (std::size_t at = 0; at < text.size(); ++at) {
      const char first = text[at];
      if (at_line_start && (first == ' ' || first == '\t' || first == '"' || first == '+')) continue;
      if (at_line_start && (is_digit(first) || first == '.')) ++rows;
      at = std::min(text.find(ending, at), text.size());
      at_line_start = at < text.size();
    }
    if (rows > format.max_rows)
      throw Error(ExitCode::bad_input, "{}: more than {} rows", path.string(), format.max_rows);
  }
}

}  // namespace

void read_number_table(const std::filesystem::path& path, const TableFormat& format,
                       const std::function<void(std::span<const double>)>& use_row) {
  std::filebuf file;
  if (file.open(path, std::ios::in | std::ios::binary) == nullptr) {
    throw errno_error(ExitCode::bad_input, path.string(), "cannot open");
  }
  refuse_too_many_rows(path, format);
  std::size_t number = 1;
  std::size_t rows = 0;
  std::size_t titles = 0;
  std::vector<double> row;
  try {
    for (std::string line; read_line(file, line); ++number) {
      auto fields = fields_of(line);
      if (!fields.empty() && format.take_mark) format.take_mark(fields);
      if (fields.empty()) {
        if (rows == 0) show_heading(line, format);
        continue;
      }
      if (rows == 0 && is_title(fields, format.columns.size()) && ++titles <= max_title_lines) {
        check_headings(fields, format.columns);
        show_heading(line, format);
        continue;
      }
      if (++rows > format.max_rows) throw Error(ExitCode::bad_input, "more than {} rows", format.max_rows);
      parse_row(fields, format, row);
      use_row(row);
    }
  } catch (const Error& error) {
    throw Error(error.code(), "{}: line {}: {}", path.string(), number, error.what());
  } catch (const std::ios::failure& error) {
    throw Error(ExitCode::bad_input, "{}: cannot read: {}", path.string(), error.code().message());
  }
  if (rows == 0 && titles > 0) {
    throw Error(ExitCode::bad_input, "{}: it holds text but no rows of numbers ({})", path.string(),
                fmt::join(format.columns, ", "));
  }
}

}  // namespace pulsegrid
