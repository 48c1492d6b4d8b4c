#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace pulsegrid::server {

struct Endpoint {
  std::string host;  ///< A name or an address; IPv6 without its brackets.
  std::uint16_t port = 0;
};

/// Reads "HOST:PORT" or "[IPV6]:PORT". Anything else is a usage error.
Endpoint parse_endpoint(std::string_view text, std::optional<std::uint16_t> default_port = {});

/// A project's master URL, below which all its pages lie.
struct ProjectUrl {
  bool is_https = false;
  Endpoint endpoint;
  std::string path = "/";  ///< Begins and ends with a slash.

  [[nodiscard]] std::string text() const;
};

/// Anything but a plain http or https address is a usage error.
ProjectUrl parse_project_url(std::string_view text);

}  // namespace pulsegrid::server
