#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace pulsegrid::client {

struct HttpRequest {
  std::string url;
  std::optional<std::string> body;    ///< Makes it a POST.
  std::uint64_t min_reply_bytes = 1;  ///< A shorter reply that does not state its length was cut.
  std::uint64_t max_reply_bytes = 1 << 20;
  std::uint64_t first_byte = 0;  ///< Asks for the rest from here on. The server may send it all even so.
  /// Takes the reply piece by piece, each with its offset in the whole, in place of HttpReply::body.
  /// Returning false ends the transfer.
  std::function<bool(std::uint64_t, std::string_view)> sink;
};

struct HttpReply {
  std::string body;
  std::string problem;        ///< Empty on success. It never quotes the URL, which may hold a secret.
  bool is_permanent = false;  ///< The same request would meet the same problem.
};

/// Carries HTTP requests, several at once.
class Transport {
 public:
  using Handler = std::function<void(const HttpReply&)>;

  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  /// Returns at once; `on_reply` is called later, exactly once, unless the transport goes first.
  virtual void start(HttpRequest request, Handler on_reply) = 0;
};

}  // namespace pulsegrid::client
