#include "tests/support/loopback_server.hpp"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "common/error.hpp"
#include "common/text.hpp"

namespace pulsegrid::test {

LoopbackListener::LoopbackListener(std::function<void(FileDescriptor)> on_connection)
    : listener_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  if (::bind(listener_.get(), generic, size) != 0 || ::listen(listener_.get(), 16) != 0 ||
      ::getsockname(listener_.get(), generic, &size) != 0) {
    throw errno_error(ExitCode::failure, "127.0.0.1", "cannot listen");
  }
  url_ = fmt::format("http://127.0.0.1:{}/", ntohs(address.sin_port));
  thread_ = std::thread([this, on_connection = std::move(on_connection)] {
    while (FileDescriptor connection{
        static_cast<int>(TEMP_FAILURE_RETRY(::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)))}) {
      on_connection(std::move(connection));
    }
  });
}

void LoopbackListener::stop() {
  ::shutdown(listener_.get(), SHUT_RDWR);
  if (thread_.joinable()) thread_.join();
}

LoopbackServer::LoopbackServer(Responder responder)
    : LoopbackListener([this, responder = std::move(responder)](FileDescriptor connection) {
        serve(connection.get(), responder);
      }) {}

std::string LoopbackServer::response(int status, const std::string& body, const std::string& headers) {
  return fmt::format("HTTP/1.1 {} X\r\nConnection: close\r\nContent-Length: {}\r\n{}\r\n{}", status,
                     body.size(), headers, body);
}

void LoopbackServer::serve(int connection, const Responder& responder) const {
  std::string request;
  const auto read_more = [&] {
    std::array<char, 1 << 16> block;
    const ssize_t count = TEMP_FAILURE_RETRY(::read(connection, block.data(), block.size()));
    if (count > 0) request.append(block.data(), static_cast<std::size_t>(count));
    return count > 0;
  };
  while (request.find("\r\n\r\n") == std::string::npos) {
    if (!read_more()) return;
  }
  const auto head = request.substr(0, request.find("\r\n\r\n") + 4);
  const auto length_at = head.find("Content-Length:");
  const auto body_bytes = length_at == std::string::npos ? 0 : std::stoul(head.substr(length_at + 15));
  while (request.size() < head.size() + body_bytes) {
    if (!read_more()) return;
  }
  const auto answer =
      responder(url() + std::string(split_words(head).at(1).substr(1)), request.substr(head.size()));
  ::send(connection, answer.data(), answer.size(), MSG_NOSIGNAL);
}

}  // namespace pulsegrid::test
