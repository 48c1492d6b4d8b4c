#pragma once

// Compiled programs, tuning results and verdicts on devices, kept between runs. It is only ever a short cut:
// an entry that is damaged counts as missing, and one that cannot be stored is dropped.

#include <optional>
#include <string>
#include <string_view>

namespace pulsegrid {

std::optional<std::string> read_cached(std::string_view key);
void write_cached(std::string_view key, std::string_view value);

}  // namespace pulsegrid
