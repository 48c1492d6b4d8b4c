#include "common/protocol/master_page.hpp"

#include "common/protocol/xml.hpp"
#include "common/text.hpp"

namespace pulsegrid::protocol {
namespace {

constexpr std::size_t max_schedulers = 16;

void collect_between(std::string_view html, std::string_view before, std::string_view after,
                     std::vector<std::string>& urls) {
  for (auto start = html.find(before); start != std::string_view::npos; start = html.find(before)) {
    html.remove_prefix(start + before.size());
    const auto end = html.find(after);
    if (end == std::string_view::npos || urls.size() == max_schedulers) return;
    auto url = unescape_xml(trim(html.substr(0, end)));
    if (!url.empty() && std::ranges::count(urls, url) == 0) urls.push_back(std::move(url));
    html.remove_prefix(end);
  }
}

}  // namespace

std::vector<std::string> parse_master_page(std::string_view html) {
  std::vector<std::string> urls;
  collect_between(html, "<scheduler>", "</scheduler>", urls);
  collect_between(html, R"(<link rel="boinc_scheduler" href=")", "\"", urls);
  return urls;
}

}  // namespace pulsegrid::protocol
