#pragma once

// Numbers as people read them.

#include <cstdint>
#include <string>
#include <string_view>

namespace pulsegrid {

/// "1,234,567"
std::string with_commas(std::int64_t number);

/// "1 task" or "1,200 tasks"
std::string counted(std::int64_t count, std::string_view noun);

/// "45 s", "20 min", "3.5 h" or "12 days"
std::string duration_text(double time_s);

}  // namespace pulsegrid
