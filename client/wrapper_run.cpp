#include "client/wrapper_run.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <csignal>

#include "client/slot.hpp"

namespace pulsegrid::client {
namespace {

constexpr double time_to_end_s = 15;
constexpr double save_interval_s = 2;

/// Polls come each second, so a longer gap is the computer asleep or its clock being set.
constexpr double longest_poll_gap_s = 10;

// As in BOINC: a GPU task needs a little CPU promptly, a CPU task only what is left over.
constexpr int gpu_task_niceness = 10;
constexpr int cpu_task_niceness = 19;

std::filesystem::path prepared(const Slot& slot, const Processor& processor) {
  slot.prepare(processor);
  return slot.path();
}

Process start_wrapper(const Context& context, const Task& task) {
  const Slot slot(context.folder, task);
  const FileDescriptor nothing(::open("/dev/null", O_RDWR | O_CLOEXEC));
  const auto errors = slot.open_stderr();
  auto arguments = task.arguments;
  arguments.insert(arguments.begin(), context.wrapper);
  return Process({.arguments = std::move(arguments),
                  .folder = slot.path(),
                  .descriptors = {{STDIN_FILENO, nothing.get()},
                                  {STDOUT_FILENO, nothing.get()},
                                  {STDERR_FILENO, errors.get()}},
                  .niceness = task.gpu_type.empty() ? cpu_task_niceness : gpu_task_niceness});
}

}  // namespace

WrapperRun::WrapperRun(Context& context, Task& task, const Processor& processor)
    : context_(context),
      task_(task),
      channels_(prepared(Slot(context.folder, task), processor)),
      process_(start_wrapper(context, task)),
      polled_unix_s_(context.now_unix_s()) {}

void WrapperRun::ask_to_end(std::string_view message) {
  if (was_asked_to_end()) return;
  asked_unix_s_ = context_.now_unix_s();
  channels_.send_control(message);
}

std::optional<ExitStatus> WrapperRun::poll() {
  const double now_unix_s = context_.now_unix_s();
  task_.elapsed_time_s += std::clamp(now_unix_s - polled_unix_s_, 0.0, longest_poll_gap_s);
  polled_unix_s_ = now_unix_s;
  if (asked_unix_s_ && std::abs(now_unix_s - *asked_unix_s_) > time_to_end_s) process_.send_signal(SIGKILL);

  const auto ending = process_.poll();  // First, so that a last status cannot slip in unread.
  channels_.send_heartbeat();
  if (const auto status = channels_.take_status()) record(*status);
  return ending;
}

void WrapperRun::record(const AppStatus& status) {
  if (status.checkpoint_cpu_time_s > task_.progress.checkpoint_cpu_time_s) task_.retry = {};
  task_.progress = status;
  if (std::abs(polled_unix_s_ - saved_unix_s_) < save_interval_s) return;
  saved_unix_s_ = polled_unix_s_;
  context_.store.save(task_);
}

}  // namespace pulsegrid::client
