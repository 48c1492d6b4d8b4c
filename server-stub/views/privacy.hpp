#pragma once

// What the public may see of text that came from a volunteer's machine.

#include <span>
#include <string>
#include <string_view>

namespace pulsegrid::server::views {

/// Whether it holds anything like an e-mail, IP or web address, a key or a path.
bool looks_private(std::string_view text);

/// Whether one of these machines is named in it, in any case, with or without its domain.
bool mentions_host(std::string_view text, std::span<const std::string> host_names);

/// The name as one short line, or else `stand_in` if it is blank or looks private.
std::string public_name(std::string_view name, std::string_view stand_in);

}  // namespace pulsegrid::server::views
