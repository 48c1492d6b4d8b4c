#include "server-stub/service/guards.hpp"

#include "common/error.hpp"

namespace pulsegrid::server {

void check_xml_limits(std::string_view message) {
  constexpr auto npos = std::string_view::npos;
  int depth = 0;
  std::int64_t items = 0;
  for (auto start = message.find('<'); start != npos;) {
    const auto* const stop =
        std::find_if(message.begin() + start + 1, message.end(), [](char c) { return c == '<' || c == '>'; });
    auto end = static_cast<std::size_t>(stop - message.begin());
    if (stop == message.end()) break;
    const auto tag = message.substr(start + 1, end - start - 1);
    items += 1 + std::ranges::count(tag, '=');
    if (tag.starts_with('/')) {
      depth = std::max(0, depth - 1);
    } else if (!tag.ends_with('/') && !tag.starts_with('?') && !tag.starts_with('!')) {
      ++depth;
    }
    if (depth > max_xml_depth)
      throw Error(ExitCode::bad_input, "A message may be nested {} deep", max_xml_depth);
    if (items > max_xml_items) {
      throw Error(ExitCode::bad_input, "A message may have {} tags and attributes", max_xml_items);
    }
    if (tag == "stderr_out") {
      // Unless it is closed, the parser takes what follows for markup.
      if (const auto close = message.find("</stderr_out>", end); close != npos) {
        end = close;
      } else {
        throw Error(ExitCode::bad_input, "<stderr_out> is not closed");
      }
    }
    start = message.find('<', end);
  }
}

bool HourlyLimit::allows(const std::string& address, UnixTime now) {
  constexpr std::size_t max_addresses = 100'000;
  if (std::exchange(hour_, now / hour_s) != now / hour_s) calls_.clear();
  if (calls_.size() == max_addresses && !calls_.contains(address)) return false;
  int& count = calls_[address];
  if (count == limit_) return false;
  ++count;
  return true;
}

}  // namespace pulsegrid::server
