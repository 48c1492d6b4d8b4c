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

std::string format_master_page(std::string_view project_name, std::string_view scheduler_url) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<title>{0}</title>
<link rel="boinc_scheduler" href="{1}">
<!-- <scheduler>{1}</scheduler> -->
</head>
<body>
<h1>{0}</h1>
<p>A search for radio pulsars. To lend it your computer, give this page's address to
<code>pulsegrid-client attach</code>.</p>
</body>
</html>
)",
                     escape_xml(project_name), escape_xml(scheduler_url));
}

}  // namespace pulsegrid::protocol
