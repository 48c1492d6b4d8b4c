#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pulsegrid::server {

/// An account's key follows from its password. That lets a volunteer look the key up although the server
/// stores neither: only the salt, and a hash of the key.
std::string derive_account_key(std::string_view password_hash, std::string_view salt);

/// HMAC-SHA256, in hexadecimal.
std::string keyed_hash(std::string_view secret, std::string_view text);

/// The proof that the server asked this host for this file. It begins with the host's id and a hyphen.
std::string upload_token(std::string_view secret, std::string_view file_name, std::int64_t host_id);

/// Compares in a time that does not tell where the two differ.
bool same_secret(std::string_view a, std::string_view b);

}  // namespace pulsegrid::server
