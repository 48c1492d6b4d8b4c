#pragma once

#include <string_view>

namespace pulsegrid::client {

/// Whether this is an http or https address in visible ASCII, of sane length, with a host and no password.
bool is_web_address(std::string_view url);

}  // namespace pulsegrid::client
