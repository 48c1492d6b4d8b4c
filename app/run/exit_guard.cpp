#include "app/run/exit_guard.hpp"

#include <spdlog/spdlog.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>

#include "common/error.hpp"

namespace pulsegrid {
namespace {

/// A helper that a driver forks may exit as it likes.
std::atomic<pid_t> guarded_process = 0;

void fail_if_guarded() {
  if (guarded_process != ::getpid()) return;
  spdlog::error("the driver ended the program before its work was done");
  std::_Exit(static_cast<int>(ExitCode::device_failed));
}

}  // namespace

ExitGuard::ExitGuard() {
  guarded_process = ::getpid();
  std::atexit(fail_if_guarded);
}

ExitGuard::~ExitGuard() { guarded_process = 0; }

}  // namespace pulsegrid
