#include "tests/server/load/wire.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

#include "common/error.hpp"

namespace pulsegrid::server::load {

Wire::Wire(std::uint16_t port) : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const sockaddr_in address{
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  // Thousands of connections a second would otherwise use up the ports.
  const linger at_once{1, 0};
  ::setsockopt(socket_.get(), SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
  if (::connect(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    throw errno_error(ExitCode::failure, "the server", "cannot connect");
  }
}

void Wire::send(std::string_view bytes) const {
  if (::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL) != std::ssize(bytes)) {
    throw errno_error(ExitCode::failure, "the server", "cannot send");
  }
}

bool Wire::read_more(std::string& text) const {
  std::array<char, 1 << 14> block;
  const auto count = ::read(socket_.get(), block.data(), block.size());
  if (count > 0) text.append(block.data(), static_cast<std::size_t>(count));
  return count > 0;
}

std::string Wire::receive(std::string_view last) const {
  std::string text;
  while ((last.empty() || !text.ends_with(last)) && read_more(text)) {
  }
  return text;
}

std::string Wire::exchange(std::string_view line, std::string_view body) const {
  send(fmt::format("{} HTTP/1.1\r\nContent-Length: {}\r\n\r\n{}", line, body.size(), body));
  constexpr std::string_view length_field = "Content-Length: ";
  for (std::string text; read_more(text);) {
    const auto head_end = text.find("\r\n\r\n");
    if (head_end == std::string::npos) continue;
    if (!text.starts_with("HTTP/1.1 200")) throw Error(ExitCode::bad_input, "{}: {}", line, text);
    const auto length = std::stoul(text.substr(text.find(length_field) + length_field.size(), 20));
    if (text.size() == head_end + 4 + length) return text.substr(head_end + 4);
  }
  throw Error(ExitCode::failure, "the server closed the connection");
}

ServerProcess::ServerProcess(const std::string& program, const std::string& folder) {
  Pipe output;
  const FileDescriptor log(
      ::open((folder + "/log").c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
  process = std::make_unique<Process>(
      Command{.arguments = {program, "serve", folder},
              .descriptors = {{STDOUT_FILENO, output.write_end.get()}, {STDERR_FILENO, log.get()}}});
  output.write_end = FileDescriptor();
  std::string line;
  for (char c = 0; ::read(output.read_end.get(), &c, 1) == 1 && c != '\n';) line += c;
  if (line.empty()) throw Error(ExitCode::failure, "the server did not start; see {}/log", folder);
  port = static_cast<std::uint16_t>(std::stoi(line.substr(line.rfind(':') + 1)));
}

}  // namespace pulsegrid::server::load
