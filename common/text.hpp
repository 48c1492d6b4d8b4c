#pragma once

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

/// Someone else's text with each control character replaced, safe for one line of a terminal or a file.
std::string printable(std::string_view text);

}  // namespace pulsegrid
