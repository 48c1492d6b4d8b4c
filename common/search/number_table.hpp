#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace pulsegrid {

struct TableFormat {
  std::span<const std::string_view> columns;  ///< Their names, for messages.
  std::size_t max_rows = 0;
  /// If not empty, a row may have further columns, of which these are read and the rest ignored.
  std::span<const std::string_view> optional_columns;
  /// Sees each title and comment above the first row, in lower case.
  std::function<void(std::string_view)> use_heading;
  /// May take a mark off the front of a line's fields before they are read.
  std::function<void(std::vector<std::string_view>&)> take_mark;
};

/// Reads a text file of finite numbers, as people save it: any line ending; spaces, tabs, commas or
/// semicolons between columns; blank lines, comments after # or %, and titles above the first row.
/// `use_row` may throw an Error with a cause, to which the file and line are added.
void read_number_table(const std::filesystem::path& path, const TableFormat& format,
                       const std::function<void(std::span<const double>)>& use_row);

}  // namespace pulsegrid
