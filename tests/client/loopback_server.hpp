#pragma once

#include <functional>
#include <string>
#include <thread>

#include "common/files.hpp"

namespace pulsegrid::test {

/// Serves one request for each connection, on a free port of 127.0.0.1 and a thread of its own.
class LoopbackServer {
 public:
  /// Takes a request's whole address and its body, and returns the raw response.
  using Responder = std::function<std::string(const std::string& address, const std::string& body)>;

  explicit LoopbackServer(Responder responder);
  LoopbackServer(const LoopbackServer&) = delete;
  LoopbackServer& operator=(const LoopbackServer&) = delete;
  ~LoopbackServer() { stop(); }

  [[nodiscard]] const std::string& url() const { return url_; }
  /// After this, what the responder recorded may be read.
  void stop();

  static std::string response(int status, const std::string& body, const std::string& headers = "");

 private:
  void serve(int connection) const;

  Responder responder_;
  FileDescriptor listener_;
  std::string url_;
  std::thread thread_;
};

}  // namespace pulsegrid::test
