#include "client/event_loop.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>

#include <csignal>

#include "client/curl_transport.hpp"
#include "common/error.hpp"

namespace pulsegrid::client {

struct EventLoop::State {
  void await_signal() {
    signals.async_wait([this](const boost::system::error_code& cancelled, int signal) {
      if (cancelled) return;
      asked_to_stop = asked_to_stop || signal != SIGCHLD;
      context.stop();
      await_signal();
    });
  }

  boost::asio::io_context context{1};
  boost::asio::signal_set signals{context, SIGCHLD, SIGINT, SIGTERM};
  std::unique_ptr<Transport> transport = make_curl_transport(context, [this] { context.stop(); });
  bool asked_to_stop = false;
};

EventLoop::EventLoop() : state_(std::make_unique<State>()) {
  std::signal(SIGPIPE, SIG_IGN);  // OpenSSL raises it when a server hangs up.
  state_->await_signal();
}

EventLoop::~EventLoop() = default;

Transport& EventLoop::transport() { return *state_->transport; }

void EventLoop::wait(std::chrono::duration<double> timeout) {
  state_->context.restart();
  state_->context.run_for(std::chrono::ceil<std::chrono::milliseconds>(timeout));
}

bool EventLoop::asked_to_stop() const { return state_->asked_to_stop; }

HttpReply EventLoop::fetch(HttpRequest request) {
  const auto reply = std::make_shared<std::optional<HttpReply>>();
  transport().start(std::move(request), [reply](const HttpReply& arrived) { *reply = arrived; });
  while (!asked_to_stop()) {
    wait(std::chrono::minutes(1));
    if (const auto& arrived = *reply) return *arrived;
  }
  throw Error(ExitCode::interrupted, "interrupted");
}

}  // namespace pulsegrid::client
