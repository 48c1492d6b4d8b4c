#include "tests/chain/cutting_relay.hpp"

#include <arpa/inet.h>
#include <poll.h>

#include <array>

namespace pulsegrid::test {

void CuttingRelay::relay(int client, std::size_t bytes_left, const std::stop_token& stop) {
  const FileDescriptor server(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_in address{
      .sin_family = AF_INET, .sin_port = htons(target_port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  if (::connect(server.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) return;

  std::array<pollfd, 2> ends{{{.fd = client, .events = POLLIN}, {.fd = server.get(), .events = POLLIN}}};
  while (!stop.stop_requested()) {
    if (::poll(ends.data(), ends.size(), 100) <= 0) continue;
    const std::size_t from = ends[0].revents != 0 ? 0 : 1;
    std::array<char, 1 << 14> block;
    const ssize_t count = ::recv(ends[from].fd, block.data(), block.size(), 0);
    if (count <= 0) return;
    const std::string_view bytes(block.data(), std::min<std::size_t>(count, bytes_left));
    if (bytes.starts_with("HTTP/1.1 206")) ++resumed_downloads;
    ::send(ends[1 - from].fd, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    bytes_left -= bytes.size();
    if (bytes_left == 0) {
      ++cuts;
      return;
    }
  }
}

}  // namespace pulsegrid::test
