#include "client/transfers/web_address.hpp"

#include <algorithm>

#include "common/error.hpp"

namespace pulsegrid::client {

bool is_web_address(std::string_view url) {
  constexpr std::size_t max_url_bytes = 2048;
  if (!url.starts_with("http://") && !url.starts_with("https://")) return false;
  const auto after_scheme = url.substr(url.find("//") + 2);
  const auto host = after_scheme.substr(0, after_scheme.find_first_of("/?#"));
  return url.size() <= max_url_bytes && !host.empty() && host.find('@') == std::string_view::npos &&
         std::ranges::all_of(url, [](char c) { return c > ' ' && c <= '~'; });
}

std::string master_url(const std::string& url) {
  if (!is_web_address(url) || url.find_first_of("?#") != std::string::npos) {
    throw Error(ExitCode::usage,
                "a project's address is http://HOST/PATH or https://HOST/PATH, with no password or query");
  }
  return url.ends_with('/') ? url : url + '/';
}

}  // namespace pulsegrid::client
