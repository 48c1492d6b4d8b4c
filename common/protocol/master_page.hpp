#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pulsegrid::protocol {

/// The schedulers' addresses in a project's front page, in either of BOINC's forms. There may be none.
std::vector<std::string> parse_master_page(std::string_view html);

/// A front page that leads clients to this scheduler.
std::string format_master_page(std::string_view project_name, std::string_view scheduler_url);

}  // namespace pulsegrid::protocol
