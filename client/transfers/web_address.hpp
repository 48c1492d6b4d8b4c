#pragma once

#include <string>
#include <string_view>

namespace pulsegrid::client {

/// Whether this is an http or https address in visible ASCII, of sane length, with a host and no password.
bool is_web_address(std::string_view url);

/// The address that a user gave for a project, in the one form in which it is kept.
std::string master_url(const std::string& url);

}  // namespace pulsegrid::client
