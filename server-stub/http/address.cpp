#include "server-stub/http/address.hpp"

#include <algorithm>
#include <cctype>

#include "common/error.hpp"
#include "common/text.hpp"

namespace pulsegrid::server {
namespace {

/// The stock client reads the line that names the scheduler into 255 bytes.
constexpr std::size_t max_url_length = 180;

std::uint16_t standard_port(bool is_https) { return is_https ? 443 : 80; }

bool is_alphanumeric_or(std::string_view text, std::string_view others) {
  return std::ranges::all_of(text, [&](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || others.find(c) != std::string_view::npos;
  });
}

}  // namespace

Endpoint parse_endpoint(std::string_view text, std::optional<std::uint16_t> default_port) {
  const auto colon = text.ends_with(']') ? std::string_view::npos : text.rfind(':');
  const auto port = colon == std::string_view::npos
                        ? default_port
                        : parse_whole_number<std::uint16_t>(text.substr(colon + 1));
  auto host = text.substr(0, colon);
  const bool is_ipv6 = host.starts_with('[') && host.ends_with(']');
  if (is_ipv6) host = host.substr(1, host.size() - 2);
  if (!port || host.empty() || !is_alphanumeric_or(host, is_ipv6 ? ":." : ".-_")) {
    throw Error(ExitCode::usage, "\"{}\" is not a host and port, such as 127.0.0.1:8080", printable(text));
  }
  return {std::string(host), *port};
}

std::string ProjectUrl::text() const {
  const auto& [host, port] = endpoint;
  return fmt::format("{}://{}{}{}", is_https ? "https" : "http",
                     host.find(':') == std::string::npos ? host : "[" + host + "]",
                     port == standard_port(is_https) ? "" : fmt::format(":{}", port), path);
}

ProjectUrl parse_project_url(std::string_view text) {
  const auto refusal = [&](std::string_view rule) {
    return Error(ExitCode::usage, "the URL \"{}\" must {}", printable(text), rule);
  };
  ProjectUrl url{.is_https = text.starts_with("https://")};
  if (!url.is_https && !text.starts_with("http://")) throw refusal("begin with http:// or https://");
  if (text.size() > max_url_length) throw refusal(fmt::format("be at most {} characters", max_url_length));

  const auto rest = text.substr(text.find("//") + 2);
  const auto slash = std::min(rest.find('/'), rest.size());
  url.endpoint = parse_endpoint(rest.substr(0, slash), standard_port(url.is_https));
  url.path = rest.substr(slash);
  if (!url.path.ends_with('/')) url.path += '/';
  if (!is_alphanumeric_or(url.path, "/._~-") || url.path.find("/.") != std::string::npos) {
    throw refusal("have a path of plain names: letters, digits and . _ ~ -");
  }
  return url;
}

}  // namespace pulsegrid::server
