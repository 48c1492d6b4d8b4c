#include "client/machine/activity.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "common/system_state.hpp"

namespace pulsegrid::client {

double Activity::still_for_s(double now_s) {
  if (terminals_were_read()) last_input_s_ = now_s;
  if (inputs_have_events()) last_input_s_ = now_s;
  return now_s - last_input_s_;
}

/// Only a change of the access time counts, so that the clock's setting does not.
bool Activity::terminals_were_read() {
  auto terminals = entries_of(root_ / "dev/pts");
  for (int console = 1; console <= 6; ++console)
    terminals.push_back(root_ / fmt::format("dev/tty{}", console));
  bool were_read = false;
  for (const auto& path : terminals) {
    struct stat status {};
    if (path.filename() == "ptmx" || ::stat(path.c_str(), &status) != 0) continue;
    auto& last_unix_s = terminal_reads_unix_s_.try_emplace(path, status.st_atime).first->second;
    if (std::exchange(last_unix_s, status.st_atime) != status.st_atime) were_read = true;
  }
  return were_read;
}

/// The events are thrown away unseen.
bool Activity::inputs_have_events() {
  for (const auto& path : entries_of(root_ / "dev/input/by-path")) {
    const bool is_for_hands =
        path.string().ends_with("-event-kbd") || path.string().ends_with("-event-mouse");
    if (!is_for_hands || inputs_.contains(path)) continue;
    if (FileDescriptor file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)); file)
      inputs_[path] = std::move(file);
  }
  bool have_events = false;
  for (auto input = inputs_.begin(); input != inputs_.end();) {
    std::array<char, 1 << 16> events;
    const ssize_t count = ::read(input->second.get(), events.data(), events.size());
    have_events = have_events || count > 0;
    input = count < 0 && errno == ENODEV ? inputs_.erase(input) : std::next(input);
  }
  return have_events;
}

}  // namespace pulsegrid::client
