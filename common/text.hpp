#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pulsegrid {

std::string_view trim(std::string_view text);

/// The lines of a text, without their LF, CRLF or CR endings.
std::vector<std::string_view> split_lines(std::string_view text);

/// The non-empty runs between any of the separators.
std::vector<std::string_view> split_words(std::string_view text, std::string_view separators = " \t");

/// The number that the whole of `word` spells, in any locale. It may be infinite or NaN.
std::optional<double> parse_number(std::string_view word);

/// The number that all of `digits` spells, if T can hold it.
template <typename T>
std::optional<T> parse_whole_number(std::string_view digits) {
  T value = 0;
  const char* const last = digits.data() + digits.size();
  const auto [end, error] = std::from_chars(digits.data(), last, value);
  return error == std::errc{} && end == last ? std::optional(value) : std::nullopt;
}

/// Someone else's text with each control character replaced, safe for one line of a terminal or a file.
std::string printable(std::string_view text);

}  // namespace pulsegrid
