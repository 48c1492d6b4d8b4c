#include "client/machine/background_command.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "common/error.hpp"

namespace pulsegrid::client {

BackgroundCommand::BackgroundCommand(const std::vector<std::string>& arguments, double deadline_s)
    : program_(arguments.front()),
      deadline_s_(deadline_s),
      output_(::memfd_create("output", MFD_CLOEXEC)),  // Unlike a pipe it never fills, and it needs no disk.
      process_({.arguments = arguments, .descriptors = {{STDOUT_FILENO, output_.get()}}}) {}

std::optional<std::string> BackgroundCommand::poll(double now_s) {
  const auto ending = process_.poll();
  if (!ending && now_s > deadline_s_) process_.kill();
  if (!ending) return std::nullopt;
  if (is_overdue()) throw Error(ExitCode::failure, "{} gave no answer in time", program_);
  if (!ending->succeeded()) throw Error(ExitCode::failure, "{} ended with {}", program_, ending->describe());
  constexpr off_t max_bytes = 4 << 20;
  std::string text(std::clamp<off_t>(::lseek(output_.get(), 0, SEEK_END), 0, max_bytes), '\0');
  text.resize(std::max<ssize_t>(::pread(output_.get(), text.data(), text.size(), 0), 0));
  return text;
}

}  // namespace pulsegrid::client
