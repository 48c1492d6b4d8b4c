#pragma once

#include <string>

namespace pulsegrid {

enum class JsonStyle {
  one_line,
  indented,
  indented_ascii,  ///< Safe for a terminal, whatever a stranger put in it.
};

/// The text of a nlohmann::json or ordered_json, and a line break. Names of files, and the words of servers
/// and drivers, need not be UTF-8; the library's own default would throw on them.
template <typename Json>
std::string json_text(const Json& json, JsonStyle style = JsonStyle::indented) {
  return json.dump(style == JsonStyle::one_line ? -1 : 2, ' ', style == JsonStyle::indented_ascii,
                   Json::error_handler_t::replace) +
         '\n';
}

}  // namespace pulsegrid
