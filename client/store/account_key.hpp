#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace pulsegrid::client {

/// The key in `text`. Anything but one word of ASCII is bad input, reported under `source` and never quoted.
std::string parse_key(std::string_view text, std::string_view source);

std::string read_key(const std::filesystem::path& path);

/// Only its owner can read the file.
void write_key(const std::filesystem::path& path, const std::string& key);

/// A server's text, safe to log even if it quotes the key.
std::string without_key(std::string text, const std::string& key);

}  // namespace pulsegrid::client
