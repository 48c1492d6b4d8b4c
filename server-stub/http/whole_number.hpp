#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace pulsegrid::server {

/// The number that all of `digits` spells, if T can hold it.
template <typename T>
std::optional<T> parse_whole_number(std::string_view digits) {
  T value = 0;
  const char* const last = digits.data() + digits.size();
  const auto [end, error] = std::from_chars(digits.data(), last, value);
  return error == std::errc{} && end == last ? std::optional(value) : std::nullopt;
}

}  // namespace pulsegrid::server
