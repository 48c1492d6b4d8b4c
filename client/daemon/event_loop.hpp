#pragma once

#include <chrono>
#include <memory>

#include "client/transfers/transport.hpp"
#include "common/files.hpp"

namespace pulsegrid::client {

/// The one loop that transfers, children's exits, signals and timers share.
class EventLoop {
 public:
  EventLoop();
  EventLoop(const EventLoop&) = delete;
  EventLoop& operator=(const EventLoop&) = delete;
  ~EventLoop();

  Transport& transport();

  /// From now on, answers the first line of each connection to a listening Unix socket.
  void serve(const FileDescriptor& listener, std::function<std::string(const std::string&)> answer);

  /// Serves transfers until one ends, a request is answered, a child exits, a signal asks us to stop, or the
  /// time is up.
  void wait(std::chrono::duration<double> timeout);

  /// Whether SIGINT or SIGTERM has come.
  [[nodiscard]] bool asked_to_stop() const;

  /// Waits for the reply to one request.
  HttpReply fetch(HttpRequest request);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace pulsegrid::client
