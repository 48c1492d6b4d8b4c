#pragma once

#include <string>
#include <string_view>

namespace pulsegrid {

std::string to_hex(std::string_view bytes);
std::string sha256_hex(std::string_view bytes);

/// Only for BOINC's protocol, which identifies files by MD5.
std::string md5_hex(std::string_view bytes);

}  // namespace pulsegrid
