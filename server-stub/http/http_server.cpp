#include "server-stub/http/http_server.hpp"

#include <spdlog/spdlog.h>
#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>

#include <fstream>

#include "common/error.hpp"

namespace pulsegrid::server {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;
using asio::awaitable;
using asio::use_awaitable;
using asio::ip::tcp;
using Parser = http::request_parser<http::string_body>;

constexpr std::size_t block_bytes = 1 << 16;

HttpRequest take_request(http::request<http::string_body>& message) {
  const std::string_view target = message.target();
  const auto mark = target.find('?');
  return {.is_post = message.method() == http::verb::post,
          .path = std::string(target.substr(0, mark)),
          .query = std::string(mark == std::string_view::npos ? "" : target.substr(mark + 1)),
          .body = std::move(message.body())};
}

std::string format_head(unsigned status, std::string_view content_type, std::uint64_t bytes, bool keep_alive,
                        std::string_view more_fields = {}) {
  return fmt::format(
      "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nConnection: {}\r\n"
      "X-Content-Type-Options: nosniff\r\n{}\r\n",
      status, std::string_view(http::obsolete_reason(http::int_to_status(status))), content_type, bytes,
      keep_alive ? "keep-alive" : "close", more_fields);
}

std::string format_file_head(std::string_view content_type, const ByteRange& range, std::uint64_t file_bytes,
                             bool keep_alive) {
  const auto head = [&](unsigned status, std::string_view field) {
    return format_head(status, content_type, range.count, keep_alive, fmt::format("{}\r\n", field));
  };
  if (range.kind == ByteRange::Kind::whole) return head(200, "Accept-Ranges: bytes");
  if (range.count == 0) return head(416, fmt::format("Content-Range: bytes */{}", file_bytes));
  return head(206, fmt::format("Content-Range: bytes {}-{}/{}", range.first, range.first + range.count - 1,
                               file_bytes));
}

/// One client's requests, in turn. A broken or idle connection ends with an exception.
class Connection {
 public:
  Connection(tcp::socket socket, const HttpLimits& limits, const HttpHandler& handler)
      : stream_(std::move(socket)), limits_(limits), handler_(handler) {}

  awaitable<void> serve() {
    for (bool keep_alive = true; keep_alive;) {
      Parser parser;
      parser.body_limit(limits_.max_body_bytes);
      const auto error = co_await read_request(parser);
      if (error == http::error::end_of_stream || error == beast::error::timeout) co_return;
      keep_alive = !error && parser.keep_alive();
      const auto response = error ? refusal(error) : answer(parser.get());
      const bool wants_body = error || parser.get().method() != http::verb::head;
      if (response.file.empty()) {
        const auto head =
            format_head(response.status, response.content_type, response.body.size(), keep_alive);
        const auto message = wants_body ? head + response.body : head;
        co_await write(message);
      } else {
        co_await write_file(response, parser.get()[http::field::range], keep_alive, wants_body);
      }
    }
    co_await close_gently();
  }

 private:
  awaitable<beast::error_code> read_request(Parser& parser) {
    beast::error_code error;
    // The first read takes the whole header, and each later one a piece of the body.
    for (bool had_header = false; !error && !parser.is_done(); had_header = parser.is_header_done()) {
      stream_.expires_after(limits_.idle_timeout);
      const auto outcome =
          co_await http::async_read_some(stream_, buffer_, parser, asio::as_tuple(use_awaitable));
      error = std::get<0>(outcome);
      if (error || had_header || parser.is_done()) continue;
      buffer_.reserve(block_bytes);  // Beast sizes its reads by the capacity.
      if (beast::iequals(parser.get()[http::field::expect], "100-continue")) {
        co_await write("HTTP/1.1 100 Continue\r\n\r\n");
      }
    }
    co_return error;
  }

  HttpResponse answer(http::request<http::string_body>& message) const {
    const auto method = message.method();
    if (method == http::verb::get || method == http::verb::head || method == http::verb::post) {
      return handler_(take_request(message));
    }
    return {.status = 501, .body = "Only GET, HEAD and POST are served\n"};
  }

  [[nodiscard]] HttpResponse refusal(const beast::error_code& error) const {
    if (error == http::error::body_limit) {
      return {.status = 413, .body = fmt::format("A request may have {} bytes\n", limits_.max_body_bytes)};
    }
    return {.status = error == http::error::header_limit ? 431U : 400U, .body = error.message() + "\n"};
  }

  awaitable<void> write(std::string_view bytes) {
    stream_.expires_after(limits_.idle_timeout);
    co_await asio::async_write(stream_, asio::buffer(bytes), use_awaitable);
  }

  awaitable<void> write_file(const HttpResponse& response, std::string_view range_header, bool keep_alive,
                             bool wants_body) {
    std::ifstream file;
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.open(response.file, std::ios::binary | std::ios::ate);
    const auto file_bytes = static_cast<std::uint64_t>(file.tellg());
    const auto range = select_range(range_header, file_bytes);
    auto block = format_file_head(response.content_type, range, file_bytes, keep_alive);
    co_await write(block);
    file.seekg(static_cast<std::streamoff>(range.first));
    for (auto left = wants_body ? range.count : 0; left > 0; left -= block.size()) {
      block.resize(std::min<std::uint64_t>(left, block_bytes));
      file.read(block.data(), std::ssize(block));
      co_await write(block);
    }
  }

  /// Closing with input unread would reset the connection, and the client might never see our answer. This
  /// ends in an exception, when the client closes its side or the time is up.
  awaitable<void> close_gently() {
    stream_.socket().shutdown(tcp::socket::shutdown_send);
    stream_.expires_after(std::chrono::seconds(2));
    for (;;) co_await stream_.async_read_some(buffer_.prepare(block_bytes), use_awaitable);
  }

  beast::tcp_stream stream_;
  beast::flat_buffer buffer_;
  const HttpLimits& limits_;
  const HttpHandler& handler_;
};

}  // namespace

struct HttpServer::State {
  awaitable<void> serve(tcp::socket socket) const {
    socket.set_option(tcp::no_delay(true));
    Connection connection(std::move(socket), limits, handler);
    co_await connection.serve();
  }

  awaitable<void> accept() {
    asio::steady_timer pause(context);
    for (;;) {
      tcp::socket socket(context);
      const auto outcome = co_await acceptor.async_accept(socket, asio::as_tuple(use_awaitable));
      if (const auto error = std::get<0>(outcome)) {
        // Most likely out of descriptors, which idle connections will give back.
        spdlog::warn("cannot accept a connection: {}", error.message());
        pause.expires_after(std::chrono::milliseconds(500));
        co_await pause.async_wait(use_awaitable);
      } else {
        asio::co_spawn(context, serve(std::move(socket)), asio::detached);
      }
    }
  }

  HttpLimits limits;
  HttpHandler handler;
  asio::io_context context{1};
  tcp::acceptor acceptor{context};
  asio::signal_set signals{context, SIGINT, SIGTERM};
};

HttpServer::HttpServer(const Endpoint& endpoint, const HttpLimits& limits, HttpHandler handler)
    : state_(std::make_unique<State>()) {
  state_->limits = limits;
  state_->handler = std::move(handler);
  try {
    const auto found =
        tcp::resolver(state_->context)
            .resolve(endpoint.host, std::to_string(endpoint.port), tcp::resolver::numeric_service);
    state_->acceptor = tcp::acceptor(state_->context, found.begin()->endpoint());
  } catch (const boost::system::system_error& error) {
    throw Error(ExitCode::failure,
                "cannot listen on {} port {}: {}; --listen HOST:PORT chooses another address", endpoint.host,
                endpoint.port, error.code().message());
  }
}

HttpServer::~HttpServer() = default;

std::uint16_t HttpServer::port() const { return state_->acceptor.local_endpoint().port(); }

void HttpServer::run() {
  state_->signals.async_wait([this](const beast::error_code&, int) { stop(); });
  asio::co_spawn(state_->context, state_->accept(), asio::detached);
  state_->context.run();
}

void HttpServer::stop() { state_->context.stop(); }

}  // namespace pulsegrid::server
