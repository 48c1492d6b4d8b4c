#include "wrapper/supervision/signal_queue.hpp"

#include <sys/signalfd.h>
#include <unistd.h>

#include <csignal>

#include "common/error.hpp"

namespace pulsegrid::wrapper {
namespace {

bool is_ignored(int signal) {
  struct sigaction action {};
  return ::sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

}  // namespace

SignalQueue::SignalQueue() {
  std::signal(SIGCHLD, SIG_DFL);  // If our parent ignored it, the kernel would discard exit statuses.
  sigset_t signals;
  ::sigemptyset(&signals);
  for (const int signal : {SIGCHLD, SIGINT, SIGTERM, SIGTSTP}) ::sigaddset(&signals, signal);
  if (!is_ignored(SIGHUP)) ::sigaddset(&signals, SIGHUP);  // A blocked signal would arrive despite nohup.
  ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  descriptor_ = FileDescriptor(::signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC));
  if (!descriptor_) throw errno_error(ExitCode::failure, "signalfd", "cannot create");
}

std::optional<int> SignalQueue::next() {
  signalfd_siginfo event{};
  if (::read(descriptor_.get(), &event, sizeof event) <= 0) return std::nullopt;
  return static_cast<int>(event.ssi_signo);
}

}  // namespace pulsegrid::wrapper
