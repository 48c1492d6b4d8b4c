#pragma once

#include <string>
#include <string_view>

namespace pulsegrid {

std::string to_hex(std::string_view bytes);
std::string sha256_hex(std::string_view bytes);

/// The SHA-256 of the bytes of a vector or span of plain values.
std::string digest_of(const auto& values) {
  return sha256_hex({reinterpret_cast<const char*>(values.data()), values.size() * sizeof values[0]});
}

/// Only for BOINC's protocol, which identifies files by MD5.
std::string md5_hex(std::string_view bytes);

/// Whether md5_hex could have given it.
bool is_md5(std::string_view text);

}  // namespace pulsegrid
