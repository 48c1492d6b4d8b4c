#include "client/store/account_key.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/text.hpp"

namespace pulsegrid::client {
namespace {

constexpr std::size_t max_key_bytes = 255;

}  // namespace

std::string parse_key(std::string_view text, std::string_view source) {
  const auto key = trim(text);
  const auto is_visible = [](char c) { return c > ' ' && c <= '~'; };
  if (key.empty() || key.size() > max_key_bytes || !std::ranges::all_of(key, is_visible)) {
    throw Error(ExitCode::bad_input, "{}: an account key is one word of 1 to {} ASCII characters", source,
                max_key_bytes);
  }
  return std::string(key);
}

std::string read_key(const std::filesystem::path& path) {
  return parse_key(read_file(path, 4096), path.string());
}

void write_key(const std::filesystem::path& path, const std::string& key) {
  write_file_atomically(path, key + "\n", 0600);
}

std::string without_key(std::string text, const std::string& key) {
  for (auto at = text.find(key); at != std::string::npos; at = text.find(key, at + key.size())) {
    text.replace(at, key.size(), key.size(), '*');
  }
  return text;
}

}  // namespace pulsegrid::client
