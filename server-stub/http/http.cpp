#include "server-stub/http/http.hpp"

#include <algorithm>

#include "common/text.hpp"

namespace pulsegrid::server {

ByteRange select_range(std::string_view header, std::uint64_t file_bytes) {
  constexpr std::string_view unit = "bytes=";
  const ByteRange whole{.count = file_bytes};
  const auto dash = header.find('-');
  if (!header.starts_with(unit) || dash == std::string_view::npos) return whole;
  const auto before = header.substr(unit.size(), dash - unit.size());
  const auto after = header.substr(dash + 1);
  const auto from = parse_whole_number<std::uint64_t>(before);
  const auto to = parse_whole_number<std::uint64_t>(after);

  std::uint64_t first = 0;
  std::uint64_t last = file_bytes - 1;
  if (before.empty() && to) {
    first = file_bytes - std::min(*to, file_bytes);
  } else if (from && (after.empty() || (to && *to >= *from))) {
    first = *from;
    last = std::min(to.value_or(last), last);
  } else {
    return whole;
  }
  if (first >= file_bytes) return {.kind = ByteRange::Kind::unsatisfiable};
  return {ByteRange::Kind::part, first, last - first + 1};
}

}  // namespace pulsegrid::server
