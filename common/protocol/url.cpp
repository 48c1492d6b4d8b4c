#include "common/protocol/url.hpp"

#include <fmt/core.h>

#include <cctype>
#include <charconv>

#include "common/text.hpp"

namespace pulsegrid::protocol {
namespace {

std::string percent_decode(std::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    unsigned char byte = 0;
    const bool is_escape = text.size() >= 3 && text.front() == '%' &&
                           std::from_chars(&text[1], text.data() + 3, byte, 16).ptr == text.data() + 3;
    const char plain = text.front() == '+' ? ' ' : text.front();
    decoded += is_escape ? static_cast<char>(byte) : plain;
    text.remove_prefix(is_escape ? 3 : 1);
  }
  return decoded;
}

}  // namespace

std::string percent_encode(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    encoded += byte < 0x80 && std::isalnum(byte) != 0 ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return encoded;
}

std::string query_value(std::string_view query, std::string_view key) {
  const auto prefix = fmt::format("{}=", key);
  for (const auto pair : split_words(query, "&")) {
    if (pair.starts_with(prefix)) return percent_decode(pair.substr(prefix.size()));
  }
  return {};
}

}  // namespace pulsegrid::protocol
