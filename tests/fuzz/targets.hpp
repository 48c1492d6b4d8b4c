#pragma once

// What the fuzzer and the tests do with each parser.

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace pulsegrid::fuzz {

/// The names that a series' first byte picks from, as a name can decide its format.
inline constexpr const char* series_names[] = {"series.bin4", "series.binary", "series.tim"};

struct Target {
  std::string_view name;
  /// Parses `input`, which it may save in `folder`, and checks what the parser promises. A refusal is an
  /// Error; any other exception is a fault. Where a parser has variants, the first byte picks one.
  void (*parse)(std::string_view input, const std::filesystem::path& folder);
  /// Good inputs, from our own writers where we have them.
  std::vector<std::string> (*seeds)(const std::filesystem::path& folder);
};

std::span<const Target> targets();

/// Whether the input was accepted. A refusal must blame the input, and be safe to show on a terminal.
bool try_input(const Target& target, std::string_view input, const std::filesystem::path& folder);

}  // namespace pulsegrid::fuzz
