#include "client/web_address.hpp"

#include <algorithm>

namespace pulsegrid::client {

bool is_web_address(std::string_view url) {
  constexpr std::size_t max_url_bytes = 2048;
  if (!url.starts_with("http://") && !url.starts_with("https://")) return false;
  const auto after_scheme = url.substr(url.find("//") + 2);
  const auto host = after_scheme.substr(0, after_scheme.find_first_of("/?#"));
  return url.size() <= max_url_bytes && !host.empty() && host.find('@') == std::string_view::npos &&
         std::ranges::all_of(url, [](char c) { return c > ' ' && c <= '~'; });
}

}  // namespace pulsegrid::client
