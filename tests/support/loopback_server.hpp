#pragma once

#include <functional>
#include <string>
#include <thread>

#include "common/files.hpp"

namespace pulsegrid::test {

/// Hands each connection to a free port of 127.0.0.1 to a function, on a thread of its own.
class LoopbackListener {
 public:
  explicit LoopbackListener(std::function<void(FileDescriptor)> on_connection);
  LoopbackListener(const LoopbackListener&) = delete;
  LoopbackListener& operator=(const LoopbackListener&) = delete;
  ~LoopbackListener() { stop(); }

  [[nodiscard]] const std::string& url() const { return url_; }
  /// After this, what the function recorded may be read.
  void stop();

 private:
  FileDescriptor listener_;
  std::string url_;
  std::thread thread_;
};

/// Serves one request for each connection.
class LoopbackServer : public LoopbackListener {
 public:
  /// Takes a request's whole address and its body, and returns the raw response.
  using Responder = std::function<std::string(const std::string& address, const std::string& body)>;

  explicit LoopbackServer(Responder responder);

  static std::string response(int status, const std::string& body, const std::string& headers = "");

 private:
  void serve(int connection, const Responder& responder) const;
};

}  // namespace pulsegrid::test
