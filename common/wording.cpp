#include "common/wording.hpp"

#include <fmt/format.h>

namespace pulsegrid {

std::string with_commas(std::int64_t number) {
  if (number < 0) return std::to_string(number);
  return fmt::format("{}", fmt::group_digits(number));
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string duration_text(double time_s) {
  if (time_s < 120) return fmt::format("{:.0f} s", time_s);
  if (time_s < 2 * 3600) return fmt::format("{:.0f} min", time_s / 60);
  if (time_s < 72 * 3600) return fmt::format("{:.1f} h", time_s / 3600);
  return fmt::format("{:.0f} days", time_s / 86400);
}

}  // namespace pulsegrid
