#pragma once

// HTTP as the project's pages see it, free of the library that speaks it.

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pulsegrid::server {

struct HttpRequest {
  bool is_post = false;  ///< Otherwise GET or HEAD.
  std::string path;
  std::string query;
  std::string body;
  std::string address;  ///< The caller's; for IPv6, its /64 network's.
};

struct HttpResponse {
  unsigned status = 200;
  std::string content_type = "text/plain; charset=utf-8";
  std::string body;
  std::filesystem::path file;  ///< If set, it is sent in place of the body, whole or by range.
  std::vector<std::pair<std::string, std::string>> headers;
};

/// To be called once, from any thread.
using HttpResponder = std::function<void(HttpResponse)>;

/// The part of a file to send.
struct ByteRange {
  enum class Kind { whole, part, unsatisfiable };

  Kind kind = Kind::whole;
  std::uint64_t first = 0;
  std::uint64_t count = 0;

  bool operator==(const ByteRange&) const = default;
};

/// Applies a Range header (RFC 9110, section 14). Anything but one range of bytes gets the whole file.
ByteRange select_range(std::string_view header, std::uint64_t file_bytes);

}  // namespace pulsegrid::server
