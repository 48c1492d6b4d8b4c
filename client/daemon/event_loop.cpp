#include "client/daemon/event_loop.hpp"

#include <fcntl.h>
#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/write.hpp>

#include <csignal>

#include "client/transfers/curl_transport.hpp"
#include "common/error.hpp"

namespace pulsegrid::client {
namespace {

using Local = boost::asio::local::stream_protocol;

constexpr std::size_t max_request_bytes = 1 << 16;

struct Connection {
  Local::socket socket;
  std::string text;
};

}  // namespace

struct EventLoop::State {
  void await_connection() {
    acceptor.async_accept([this](const boost::system::error_code& error, Local::socket socket) {
      if (error == boost::asio::error::operation_aborted) return;
      if (!error) await_request(std::make_shared<Connection>(Connection{std::move(socket)}));
      await_connection();
    });
  }

  void await_request(const std::shared_ptr<Connection>& connection) {
    boost::asio::async_read_until(
        connection->socket, boost::asio::dynamic_buffer(connection->text, max_request_bytes), '\n',
        [this, connection](const boost::system::error_code& error, std::size_t /*bytes*/) {
          if (error) return;
          connection->text = answer(connection->text);
          boost::asio::async_write(
              connection->socket, boost::asio::buffer(connection->text),
              [this, connection](const auto& /*error*/, std::size_t /*bytes*/) { context.stop(); });
        });
  }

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
  Local::acceptor acceptor{context};
  std::function<std::string(const std::string&)> answer;
  bool asked_to_stop = false;
};

EventLoop::EventLoop() : state_(std::make_unique<State>()) {
  std::signal(SIGPIPE, SIG_IGN);  // OpenSSL raises it when a server hangs up.
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file sizes is a full disk like any other.
  state_->await_signal();
}

EventLoop::~EventLoop() = default;

Transport& EventLoop::transport() { return *state_->transport; }

void EventLoop::serve(const FileDescriptor& listener, std::function<std::string(const std::string&)> answer) {
  state_->acceptor.assign(Local(), ::fcntl(listener.get(), F_DUPFD_CLOEXEC, 0));
  state_->answer = std::move(answer);
  state_->await_connection();
}

void EventLoop::wait(std::chrono::duration<double> timeout) {
  state_->context.restart();
  state_->context.run_for(std::chrono::ceil<std::chrono::milliseconds>(timeout) +
                          std::chrono::milliseconds(1));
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
