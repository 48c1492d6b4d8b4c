#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "server-stub/http/address.hpp"
#include "server-stub/http/http.hpp"

namespace pulsegrid::server {

struct HttpLimits {
  /// Room for a client that reports a few hundred failures at once, each with its log.
  std::uint64_t max_body_bytes = 16 << 20;
  /// The sum of the bodies above 128 KiB that are in memory at once.
  std::uint64_t max_large_bodies_bytes = 32 << 20;
  int max_connections = 1000;
  /// A reverse proxy on this machine is exempt.
  int max_connections_per_address = 64;
  /// For a whole request to arrive.
  std::chrono::milliseconds request_timeout = std::chrono::minutes(10);
  /// For a whole header, and for each piece of a body in either direction.
  std::chrono::milliseconds idle_timeout = std::chrono::seconds(30);
};

/// It must not throw: Asio calls it outside the connection's coroutine, so that would end run().
using HttpHandler = std::function<void(const HttpRequest&, const HttpResponder&)>;

/// Serves all connections on the one thread that calls run().
class HttpServer {
 public:
  /// Starts listening; port 0 takes a free one.
  HttpServer(const Endpoint& endpoint, const HttpLimits& limits);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  [[nodiscard]] std::uint16_t port() const;

  /// Returns after SIGINT, SIGTERM or stop(). Responders must go before this object does.
  void run(HttpHandler handler);
  /// May be called from any thread.
  void stop();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pulsegrid::server
