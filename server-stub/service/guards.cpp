#include "server-stub/service/guards.hpp"

#include "common/error.hpp"

namespace pulsegrid::server {

void check_xml_limits(std::string_view message, std::string_view raw_element) {
  constexpr auto npos = std::string_view::npos;
  int depth = 0;
  std::int64_t items = 0;
  for (auto start = message.find('<'); start != npos;) {
    auto next = message.find('<', start + 1);
    // An attribute's value may hold a ">", so all up to the next tag is searched for attributes.
    const auto stretch = message.substr(start + 1, next - start - 1);
    const auto tag = stretch.substr(0, stretch.find('>'));
    items += 1 + std::ranges::count(stretch, '=');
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
    if (!raw_element.empty() && tag == raw_element) {
      next = message.find(fmt::format("</{}>", raw_element), start);
      // The parser would take what follows for markup.
      if (next == npos) throw Error(ExitCode::bad_input, "<{}> is not closed", raw_element);
    }
    start = next;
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
