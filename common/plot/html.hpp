#pragma once

#include <string>
#include <string_view>

namespace pulsegrid::plot {

/// Text that stays text in an element or a quoted attribute, of HTML or SVG.
std::string escape_html(std::string_view text);

}  // namespace pulsegrid::plot
