#include "client/daemon/control_socket.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <array>
#include <thread>

#include "client/daemon/clock.hpp"
#include "common/json_text.hpp"

namespace pulsegrid::client {
namespace {

constexpr const char* socket_name = "control.sock";
constexpr int answer_deadline_s = 60;

std::string line_of(const nlohmann::json& json) { return json_text(json, JsonStyle::one_line); }

/// Binds or connects. A socket's path may have only 107 bytes, so it goes by way of the open folder.
FileDescriptor open_socket(const DataFolder& folder, decltype(&::connect) action) {
  const FileDescriptor parent(::open(folder.root().c_str(), O_PATH | O_CLOEXEC));
  sockaddr_un address{.sun_family = AF_UNIX};
  fmt::format("/proc/self/fd/{}/{}", parent.get(), socket_name)
      .copy(address.sun_path, sizeof address.sun_path - 1);
  FileDescriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (action(socket.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0) return socket;
  return FileDescriptor();
}

/// Empty if nobody listens, or the daemon went away without answering.
std::optional<nlohmann::json> send_request(const DataFolder& folder, const std::string& line) {
  const auto socket = open_socket(folder, ::connect);
  if (!socket) return std::nullopt;
  const timeval deadline{.tv_sec = answer_deadline_s};
  ::setsockopt(socket.get(), SOL_SOCKET, SO_RCVTIMEO, &deadline, sizeof deadline);
  ::send(socket.get(), line.data(), line.size(), MSG_NOSIGNAL);
  std::string reply;
  while (!reply.ends_with('\n')) {
    std::array<char, 1 << 16> block;
    const ssize_t count = TEMP_FAILURE_RETRY(::read(socket.get(), block.data(), block.size()));
    if (count <= 0) return std::nullopt;
    reply.append(block.data(), static_cast<std::size_t>(count));
  }
  return nlohmann::json::parse(reply);
}

}  // namespace

FileDescriptor listen_for_control(const DataFolder& folder) {
  const auto path = folder.root() / socket_name;
  ::unlink(path.c_str());
  auto socket = open_socket(folder, ::bind);
  if (!socket || ::chmod(path.c_str(), 0600) != 0 || ::listen(socket.get(), SOMAXCONN) != 0) {
    throw errno_error(ExitCode::cannot_write, path.string(), "cannot listen");
  }
  return socket;
}

std::string answer_line(const Answerer& answer, const std::string& line) {
  const auto failure = [](ExitCode code, const char* message) {
    return line_of({{"error", message}, {"exit_code", static_cast<int>(code)}});
  };
  try {
    return line_of(answer(nlohmann::json::parse(line)));
  } catch (const Error& error) {
    return failure(error.code(), error.what());
  } catch (const nlohmann::json::exception&) {
    return failure(ExitCode::usage, "the request is malformed");  // The library's words could quote a key.
  } catch (const std::runtime_error& error) {
    return failure(ExitCode::failure, error.what());
  }
}

/// The holder may be a daemon that is still starting, or another command that will soon be done.
std::optional<nlohmann::json> ask_daemon(const DataFolder& folder, const nlohmann::json& request) {
  const double end_s = steady_time_s() + answer_deadline_s;
  while (const auto holder = folder.lock_holder()) {
    auto reply = send_request(folder, line_of(request));
    if (reply && reply->contains("error")) {
      throw Error(static_cast<ExitCode>(reply->at("exit_code").get<int>()), "{}",
                  reply->at("error").get<std::string>());
    }
    if (reply) return reply;
    if (steady_time_s() > end_s) {
      throw Error(ExitCode::failure, "{}: process {} holds this folder, and does not answer",
                  folder.root().string(), *holder);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return std::nullopt;
}

}  // namespace pulsegrid::client
