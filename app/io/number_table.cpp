#include "app/io/number_table.hpp"

#include <fmt/format.h>

#include <algorithm>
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

std::vector<std::string_view> fields_of(std::string_view line) {
  if (line.starts_with(byte_order_mark)) line.remove_prefix(byte_order_mark.size());
  if (trim(line).starts_with('%')) return {};
  return split_words(line.substr(0, line.find('#')), " \t\r,;\"");
}

/// A row with one slip of the keyboard must not pass for a title.
bool is_title(std::span<const std::string_view> fields, std::size_t columns) {
  const auto is_number = [](std::string_view field) { return parse_number(field).has_value(); };
  const auto numbers = static_cast<std::size_t>(std::ranges::count_if(fields, is_number));
  const auto has_digit = [](std::string_view field) {
    return field.find_first_of("0123456789") != field.npos;
  };
  const bool mostly_numbers = numbers + 1 >= std::max(fields.size(), columns);
  return !is_number(fields.front()) && !(mostly_numbers && has_digit(fields.front())) &&
         (numbers > 0 || !std::isdigit(static_cast<unsigned char>(fields.front().front())));
}

void parse_row(std::string_view line, std::span<const std::string_view> fields, const TableFormat& format,
               std::vector<double>& row) {
  if (fields.size() != format.columns.size()) {
    const bool decimal_commas = fields.size() > format.columns.size() && line.find(',') != line.npos;
    throw Error(ExitCode::bad_input, "expected {} columns ({}) but found {}{}", format.columns.size(),
                fmt::join(format.columns, ", "), fields.size(),
                decimal_commas ? "; write numbers with a decimal point and no commas inside" : "");
  }
  row.clear();
  for (const auto field : fields) {
    const auto value = parse_number(field);
    if (!value || !std::isfinite(*value)) {
      throw Error(ExitCode::bad_input, "the {} \"{}\" is not a finite number", format.columns[row.size()],
                  printable(field.substr(0, 40)));
    }
    row.push_back(*value);
  }
}

}  // namespace

void read_number_table(const std::filesystem::path& path, const TableFormat& format,
                       const std::function<void(std::span<const double>)>& use_row) {
  std::filebuf file;
  if (file.open(path, std::ios::in | std::ios::binary) == nullptr) {
    throw errno_error(ExitCode::bad_input, path.string(), "cannot open");
  }
  std::size_t number = 1;
  std::size_t rows = 0;
  std::size_t titles = 0;
  std::vector<double> row;
  try {
    for (std::string line; read_line(file, line); ++number) {
      const auto fields = fields_of(line);
      if (fields.empty()) continue;
      if (rows == 0 && is_title(fields, format.columns.size()) && ++titles <= max_title_lines) continue;
      if (++rows > format.max_rows) throw Error(ExitCode::bad_input, "more than {} rows", format.max_rows);
      parse_row(line, fields, format, row);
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
