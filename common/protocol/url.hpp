#pragma once

#include <string>
#include <string_view>

namespace pulsegrid::protocol {

/// Text as a value in a URL's query.
std::string percent_encode(std::string_view text);

/// The decoded value of `key` in "a=1&b=2", or nothing.
std::string query_value(std::string_view query, std::string_view key);

}  // namespace pulsegrid::protocol
