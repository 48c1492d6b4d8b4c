#include "tests/app/program/paced_app.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <array>

#include "common/error.hpp"

namespace pulsegrid::test {

PacedApp::PacedApp(Command command) {
  // With O_DIRECT each write takes a page of its own, and the smallest pipe has one.
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC | O_DIRECT) != 0 || ::fcntl(ends[1], F_SETPIPE_SZ, 1) < 0) {
    throw errno_error(ExitCode::failure, "a pipe of one packet", "cannot create");
  }
  reports_ = FileDescriptor(ends[0]);
  const FileDescriptor write_end(ends[1]);
  command.arguments.emplace_back("--progress-fd=3");
  command.descriptors[3] = write_end.get();
  process_.emplace(command);
}

std::optional<Progress> PacedApp::next_report() {
  std::array<char, PIPE_BUF> line;
  const ssize_t length = ::read(reports_.get(), line.data(), line.size());
  if (length <= 0) return std::nullopt;
  return nlohmann::json::parse(line.begin(), line.begin() + length).get<Progress>();
}

Progress PacedApp::advance_to(std::uint64_t templates_done) {
  while (const auto report = next_report()) {
    if (report->templates_done >= templates_done) return *report;
  }
  throw Error(ExitCode::failure, "the app ended before template {}, with {}", templates_done,
              process_->wait().describe());
}

ExitStatus PacedApp::run_to_end() {
  while (next_report()) continue;
  return process_->wait();
}

}  // namespace pulsegrid::test
