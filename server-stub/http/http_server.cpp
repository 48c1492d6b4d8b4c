#include "server-stub/http/http_server.hpp"

#include <spdlog/spdlog.h>
#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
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
#include "common/text.hpp"
#include "server-stub/http/admission.hpp"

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
constexpr std::size_t read_bytes = 1 << 14;
constexpr std::size_t max_header_bytes = 1 << 13;

/// One subscriber has a whole /64 network of IPv6 addresses.
asio::ip::address subscriber_of(const asio::ip::address& address) {
  if (address.is_v4() || address.is_loopback()) return address;
  if (address.to_v6().is_v4_mapped()) return asio::ip::make_address_v4(asio::ip::v4_mapped, address.to_v6());
  auto bytes = address.to_v6().to_bytes();
  std::fill(bytes.begin() + 8, bytes.end(), 0);
  return asio::ip::address_v6(bytes);
}

/// Only a proxy on this machine is believed, and only the address that it added itself.
std::string caller_of(const http::request<http::string_body>& message, asio::ip::address peer) {
  if (!peer.is_loopback()) return peer.to_string();
  for (auto [field, end] = message.equal_range("X-Forwarded-For"); field != end; ++field) {
    const std::string_view list = field->value();
    beast::error_code error;
    const auto forwarded = asio::ip::make_address(trim(list.substr(list.rfind(',') + 1)), error);
    if (!error) peer = subscriber_of(forwarded);
  }
  return peer.to_string();
}

HttpRequest take_request(http::request<http::string_body>& message, const asio::ip::address& peer) {
  const std::string_view target = message.target();
  const auto mark = target.find('?');
  return {.is_post = message.method() == http::verb::post,
          .path = std::string(target.substr(0, mark)),
          .query = std::string(mark == std::string_view::npos ? "" : target.substr(mark + 1)),
          .body = std::move(message.body()),
          .address = caller_of(message, peer)};
}

std::string format_head(unsigned status, std::string_view content_type, std::uint64_t bytes, bool keep_alive,
                        std::string_view more_fields = {}) {
  return fmt::format(
      "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nContent-Length: {}\r\nConnection: {}\r\n"
      "X-Content-Type-Options: nosniff\r\n{}\r\n",
      status, std::string_view(http::obsolete_reason(http::int_to_status(status))), content_type, bytes,
      keep_alive ? "keep-alive" : "close", more_fields);
}

std::string format_response(const HttpResponse& response, bool keep_alive, bool wants_body) {
  std::string fields;
  for (const auto& [name, value] : response.headers) fields += fmt::format("{}: {}\r\n", name, value);
  const auto head =
      format_head(response.status, response.content_type, response.body.size(), keep_alive, fields);
  return wants_body ? head + response.body : head;
}

HttpResponse too_busy(std::string_view what) {
  return {.status = 503, .body = fmt::format("The server has too many {}; try again later\n", what)};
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
  Connection(tcp::socket socket, asio::ip::address peer, const HttpLimits& limits, const HttpHandler& handler,
             Admission& admission)
      : stream_(std::move(socket)),
        peer_(std::move(peer)),
        limits_(limits),
        handler_(handler),
        admission_(admission) {}

  awaitable<void> serve() {
    for (bool keep_alive = true; keep_alive;) {
      Parser parser;
      parser.body_limit(limits_.max_body_bytes);
      Admission::Ticket room;
      const auto error = co_await read_request(parser, room);
      const bool is_gone = error && error.category() != make_error_code(http::error::bad_method).category();
      if (is_gone) co_return;
      keep_alive = !error && parser.keep_alive();
      HttpResponse response = refusal(error);
      if (!error) response = co_await answer(parser.get());
      room = nullptr;
      const bool wants_body = error || parser.get().method() != http::verb::head;
      if (response.file.empty()) {
        const auto message = format_response(response, keep_alive, wants_body);
        co_await write(message);
      } else {
        co_await write_file(response, parser.get()[http::field::range], keep_alive, wants_body);
      }
    }
    co_await close_gently();
  }

 private:
  awaitable<beast::error_code> read_request(Parser& parser, Admission::Ticket& room) {
    const auto deadline = std::chrono::steady_clock::now() + limits_.request_timeout;
    beast::error_code error = co_await read_header(parser);
    if (error) co_return error;
    const auto method = parser.get().method();
    if (method != http::verb::get && method != http::verb::head && method != http::verb::post) {
      co_return http::error::bad_method;
    }
    if (parser.is_done()) co_return error;

    if (!parser.content_length()) co_return http::error::bad_transfer_encoding;
    room = admission_.admit_body(*parser.content_length());
    if (!room) co_return http::error::bad_alloc;
    if (beast::iequals(parser.get()[http::field::expect], "100-continue")) {
      co_await write("HTTP/1.1 100 Continue\r\n\r\n");
    }
    while (!error && !parser.is_done()) {
      stream_.expires_at(std::min(deadline, std::chrono::steady_clock::now() + limits_.idle_timeout));
      const auto outcome =
          co_await http::async_read_some(stream_, buffer_, parser, asio::as_tuple(use_awaitable));
      error = std::get<0>(outcome);
    }
    co_return error;
  }

  /// The header_limit of Beast 1.81 counts only what it has yet to parse, so it never stops a header whose
  /// reads end with whole lines.
  awaitable<beast::error_code> read_header(Parser& parser) {
    stream_.expires_after(limits_.idle_timeout);
    for (std::size_t parsed = 0;;) {
      beast::error_code error;
      const auto taken = parser.put(buffer_.data(), error);
      buffer_.consume(taken);
      parsed += taken;
      const bool is_partial = error == http::error::need_more;
      if (parsed + (is_partial ? buffer_.size() : 0) > max_header_bytes) co_return http::error::header_limit;
      if (!is_partial) co_return error;

      // This also sets the buffer's capacity, by which Beast sizes its reads of the body.
      const auto space = buffer_.prepare(read_bytes);
      const auto outcome = co_await stream_.async_read_some(space, asio::as_tuple(use_awaitable));
      if (std::get<0>(outcome)) co_return std::get<0>(outcome);
      buffer_.commit(std::get<1>(outcome));
    }
  }

  awaitable<HttpResponse> answer(http::request<http::string_body>& message) {
    const auto begin = [this, &message](auto resume) {
      // A std::function must be copyable, and the coroutine's continuation is not.
      const auto shared = std::make_shared<decltype(resume)>(std::move(resume));
      handler_(take_request(message, peer_),
               [shared, executor = stream_.get_executor()](HttpResponse response) {
                 asio::post(executor, [next = std::move(*shared), reply = std::move(response)]() mutable {
                   next(std::move(reply));
                 });
               });
    };
    return asio::async_initiate<decltype(use_awaitable), void(HttpResponse)>(begin, use_awaitable);
  }

  [[nodiscard]] HttpResponse refusal(const beast::error_code& error) const {
    if (!error) return {};
    if (error == http::error::body_limit) {
      return {.status = 413, .body = fmt::format("A request may have {} bytes\n", limits_.max_body_bytes)};
    }
    if (error == http::error::bad_alloc) return too_busy("large requests");
    if (error == http::error::bad_transfer_encoding)
      return {.status = 411, .body = "A body needs a Content-Length\n"};
    if (error == http::error::bad_method)
      return {.status = 501, .body = "Only GET, HEAD and POST are served\n"};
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
    for (;;) co_await stream_.async_read_some(buffer_.prepare(read_bytes), use_awaitable);
  }

  beast::tcp_stream stream_;
  asio::ip::address peer_;
  beast::flat_buffer buffer_;
  const HttpLimits& limits_;
  const HttpHandler& handler_;
  Admission& admission_;
};

}  // namespace

struct HttpServer::State {
  explicit State(const HttpLimits& given) : limits(given), admission(given) {}

  awaitable<void> serve(tcp::socket socket) {
    const auto peer = subscriber_of(socket.remote_endpoint().address());
    const auto ticket = admission.admit_connection(peer.is_loopback() ? "" : peer.to_string());
    if (!ticket) {
      // A new socket has room for this, so it does not wait.
      socket.send(asio::buffer(format_response(too_busy("connections"), false, true)));
      co_return;
    }
    socket.set_option(tcp::no_delay(true));
    Connection connection(std::move(socket), peer, limits, handler, admission);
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
  Admission admission;
  HttpHandler handler;
  asio::io_context context{1};
  tcp::acceptor acceptor{context};
  asio::signal_set signals{context, SIGINT, SIGTERM};
};

HttpServer::HttpServer(const Endpoint& endpoint, const HttpLimits& limits)
    : state_(std::make_unique<State>(limits)) {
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

void HttpServer::run(HttpHandler handler) {
  state_->handler = std::move(handler);
  state_->signals.async_wait([this](const beast::error_code&, int) { stop(); });
  asio::co_spawn(state_->context, state_->accept(), asio::detached);
  state_->context.run();
}

void HttpServer::stop() { state_->context.stop(); }

}  // namespace pulsegrid::server
