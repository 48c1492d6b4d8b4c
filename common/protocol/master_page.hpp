#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pulsegrid::protocol {

/// The schedulers' addresses in a project's front page, in either of BOINC's forms. There may be none.
std::vector<std::string> parse_master_page(std::string_view html);

}  // namespace pulsegrid::protocol
