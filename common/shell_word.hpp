#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>

#include "common/text.hpp"

namespace pulsegrid {

/// A path or a name as one word of a command that the user may paste into a shell.
inline std::string shell_word(std::string_view path) {
  std::string text = (path.starts_with('-') ? "./" : "") + printable(path);
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("+,-./:_").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

}  // namespace pulsegrid
