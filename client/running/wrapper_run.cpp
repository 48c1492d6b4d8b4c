#include "client/running/wrapper_run.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "client/running/slot.hpp"
#include "client/scheduler/demand.hpp"

namespace pulsegrid::client {
namespace {

/// The volunteer is promised the GPU within 2 s. A CPU task, at the lowest priority, may need longer.
constexpr double gpu_time_to_end_s = 1.7;
constexpr double cpu_time_to_end_s = 15;
constexpr double heartbeat_interval_s = 1;
constexpr double resend_interval_s = 0.05;
constexpr double save_interval_s = 30;

/// Polls come each second, so a longer gap is the computer asleep.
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
      processor_(processor),
      channels_(prepared(Slot(context.folder, task), processor)),
      process_(start_wrapper(context, task)),
      polled_s_(context.now_s()) {}

void WrapperRun::ask_to_end(std::string_view message) {
  if (was_asked_to_end()) return;
  kill_at_s_ = context_.now_s() + (task_.gpu_type.empty() ? cpu_time_to_end_s : gpu_time_to_end_s);
  tell(message);
}

void WrapperRun::set_suspended(bool is_suspended) {
  if (!was_asked_to_end()) tell(is_suspended ? "<suspend/>" : "<resume/>");
}

void WrapperRun::tell(std::string_view message) {
  wanted_ = message;
  if (sent_ != wanted_ && channels_.send_control(wanted_)) sent_ = wanted_;
}

std::optional<ExitStatus> WrapperRun::poll() {
  const double now_s = context_.now_s();
  const double gap_s = std::min(now_s - std::exchange(polled_s_, now_s), longest_poll_gap_s);
  task_.elapsed_time_s += gap_s;
  if (sent_ != "<suspend/>") task_.active_time_s += gap_s;
  charge(context_, task_.project_id, gap_s);
  if (kill_at_s_ && now_s >= *kill_at_s_) process_.kill();

  const auto ending = process_.poll();  // First, so that a last status cannot slip in unread.
  tell(wanted_);
  channels_.send_heartbeat();
  if (const auto status = channels_.take_status()) record(*status);
  return ending;
}

double WrapperRun::next_poll_s() const {
  return polled_s_ + (sent_ != wanted_ || was_asked_to_end() ? resend_interval_s : heartbeat_interval_s);
}

double WrapperRun::fraction_per_s() const {
  if (!first_progress_ || polled_s_ <= first_progress_->time_s) return 0;
  return std::max(task_.progress.fraction_done - first_progress_->fraction_done, 0.0) /
         (polled_s_ - first_progress_->time_s);
}

void WrapperRun::record(const AppStatus& status) {
  if (status.checkpoint_cpu_time_s > task_.progress.checkpoint_cpu_time_s) task_.retry = {};
  // A wrapper reports nothing done until the app has found its checkpoint.
  if (status.fraction_done == 0) return;
  task_.progress = status;
  if (!first_progress_) first_progress_ = {polled_s_, status.fraction_done};
  if (polled_s_ - saved_s_ < save_interval_s) return;
  saved_s_ = polled_s_;
  context_.store.save(task_);
}

}  // namespace pulsegrid::client
