#include "client/transfers/curl_transport.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/steady_timer.hpp>

#include <map>

#include "client/transfers/curl_transfer.hpp"
#include "common/error.hpp"

namespace pulsegrid::client {
namespace {

namespace asio = boost::asio;
using Descriptor = asio::posix::stream_descriptor;

/// One of libcurl's sockets, which libcurl closes itself.
struct Watch {
  Watch(asio::io_context& context, curl_socket_t socket) : descriptor(context, socket) {}
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch() { descriptor.release(); }

  Descriptor descriptor;
};

CURLM* make_multi() {
  // Unlike curl_easy_init, curl_multi_init does not see to this itself.
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  return started == CURLE_OK ? curl_multi_init() : nullptr;
}

class CurlTransport : public Transport {
 public:
  CurlTransport(asio::io_context& context, std::function<void()> after_reply)
      : context_(context), after_reply_(std::move(after_reply)), timer_(context), multi_(make_multi()) {
    if (multi_ == nullptr) throw Error(ExitCode::failure, "cannot start libcurl");
    curl_multi_setopt(multi_, CURLMOPT_SOCKETFUNCTION, &CurlTransport::watch_socket);
    curl_multi_setopt(multi_, CURLMOPT_SOCKETDATA, this);
    curl_multi_setopt(multi_, CURLMOPT_TIMERFUNCTION, &CurlTransport::set_timer);
    curl_multi_setopt(multi_, CURLMOPT_TIMERDATA, this);
  }

  ~CurlTransport() override {
    for (const auto& [handle, transfer] : transfers_) curl_multi_remove_handle(multi_, handle);
    curl_multi_cleanup(multi_);
  }

  void start(HttpRequest request, Handler on_reply) override {
    auto transfer = std::make_unique<CurlTransfer>(std::move(request), std::move(on_reply));
    CURL* const handle = transfer->handle();
    if (const auto code = curl_multi_add_handle(multi_, handle); code != CURLM_OK) {
      throw Error(ExitCode::failure, "cannot start a transfer: {}", curl_multi_strerror(code));
    }
    transfers_[handle] = std::move(transfer);
  }

 private:
  static int watch_socket(CURL* /*handle*/, curl_socket_t socket, int events, void* transport,
                          void* /*data*/) {
    auto& self = *static_cast<CurlTransport*>(transport);
    self.watches_.erase(socket);
    if (events == CURL_POLL_REMOVE) return 0;
    const auto& watch = self.watches_[socket] = std::make_shared<Watch>(self.context_, socket);
    if ((events & CURL_POLL_IN) != 0) self.await(watch, CURL_CSELECT_IN);
    if ((events & CURL_POLL_OUT) != 0) self.await(watch, CURL_CSELECT_OUT);
    return 0;
  }

  static int set_timer(CURLM* /*multi*/, long timeout_ms, void* transport) {
    auto& self = *static_cast<CurlTransport*>(transport);
    self.timer_.expires_after(std::chrono::milliseconds(timeout_ms));  // This cancels the last wait.
    if (timeout_ms < 0) return 0;
    self.timer_.async_wait([&self](const boost::system::error_code& cancelled) {
      if (!cancelled) self.act(CURL_SOCKET_TIMEOUT, 0);
    });
    return 0;
  }

  /// The wait holds the watch weakly, as libcurl may drop the socket at any call.
  void await(const std::shared_ptr<Watch>& watch, int event) {
    const auto on_ready = [this, event, socket = watch->descriptor.native_handle(),
                           weak = std::weak_ptr(watch)](const boost::system::error_code& error) {
      if (!weak.expired()) act(socket, error ? CURL_CSELECT_ERR : event);
      if (const auto alive = weak.lock()) await(alive, event);
    };
    watch->descriptor.async_wait(event == CURL_CSELECT_IN ? Descriptor::wait_read : Descriptor::wait_write,
                                 on_ready);
  }

  void act(curl_socket_t socket, int events) {
    int count = 0;
    curl_multi_socket_action(multi_, socket, events, &count);
    while (const CURLMsg* message = curl_multi_info_read(multi_, &count)) {
      const CURLcode result = message->data.result;
      const auto done = transfers_.extract(message->easy_handle);
      curl_multi_remove_handle(multi_, done.key());
      done.mapped()->finish(result);
      after_reply_();
    }
  }

  asio::io_context& context_;
  std::function<void()> after_reply_;
  asio::steady_timer timer_;
  std::map<curl_socket_t, std::shared_ptr<Watch>> watches_;
  std::map<CURL*, std::unique_ptr<CurlTransfer>> transfers_;
  CURLM* multi_;
};

}  // namespace

std::unique_ptr<Transport> make_curl_transport(asio::io_context& context, std::function<void()> after_reply) {
  return std::make_unique<CurlTransport>(context, std::move(after_reply));
}

}  // namespace pulsegrid::client
