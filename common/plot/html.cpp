#include "common/plot/html.hpp"

#include <fmt/core.h>

namespace pulsegrid::plot {

std::string escape_html(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (std::string_view("&<>\"'").find(letter) == std::string_view::npos) {
      escaped += letter;
    } else {
      escaped += fmt::format("&#{};", static_cast<int>(letter));
    }
  }
  return escaped;
}

}  // namespace pulsegrid::plot
