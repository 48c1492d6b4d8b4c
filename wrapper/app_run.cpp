#include "wrapper/app_run.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <array>
#include <csignal>

#include "common/program.hpp"
#include "common/text.hpp"

namespace pulsegrid::wrapper {
namespace {

constexpr int app_progress_descriptor = 3;

/// Ample for a checkpoint, and well within the 60 s after which BOINC kills us.
constexpr std::chrono::seconds time_to_quit(10);

Command app_command(const SearchFlags& flags, int progress_descriptor) {
  auto arguments = to_arguments(flags);
  arguments.insert(arguments.begin(), {sibling_program("pulsegrid-app"), "--progress-fd",
                                       std::to_string(app_progress_descriptor)});
  return {.arguments = std::move(arguments), .descriptors = {{app_progress_descriptor, progress_descriptor}}};
}

/// A damaged report is no reason to end a search.
std::optional<Progress> parse_progress(std::string_view line) {
  try {
    return nlohmann::json::parse(line).get<Progress>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

}  // namespace

AppRun::AppRun(const SearchFlags& flags) : process_(app_command(flags, progress_.write_end.get())) {
  progress_.write_end = FileDescriptor();
  ::fcntl(progress_.read_end.get(), F_SETFL, O_NONBLOCK);
}

std::optional<Progress> AppRun::read_progress() {
  std::array<char, 1 << 16> block;  // All that a pipe holds.
  const ssize_t count = ::read(progress_descriptor(), block.data(), block.size());
  if (count == 0) progress_.read_end = FileDescriptor();
  if (count <= 0) return std::nullopt;

  const auto text = unfinished_line_.append(block.data(), static_cast<std::size_t>(count));
  const auto finished_bytes = text.rfind('\n') + 1;
  unfinished_line_.erase(0, finished_bytes);
  std::optional<Progress> newest;
  for (const auto line : split_lines(std::string_view(text).substr(0, finished_bytes))) {
    if (const auto progress = parse_progress(line)) newest = progress;
  }
  return newest;
}

void AppRun::obey(Request request) {
  const auto now = std::chrono::steady_clock::now();
  if (request == obeyed_) {
    if (request == Request::quit && now - obeyed_at_ > time_to_quit) process_.send_signal(SIGKILL);
    return;
  }
  obeyed_ = request;
  obeyed_at_ = now;
  if (request == Request::abort) process_.send_signal(SIGKILL);
  if (request == Request::quit) process_.send_signal(SIGTERM);
  process_.send_signal(request == Request::suspend ? SIGSTOP : SIGCONT);
}

}  // namespace pulsegrid::wrapper
