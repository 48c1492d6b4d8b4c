#include "wrapper/supervision/app_run.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <array>
#include <csignal>

#include "common/app_interface/device_choice.hpp"
#include "common/program.hpp"
#include "common/system_state.hpp"
#include "common/text.hpp"
#include "wrapper/drivers/installed_drivers.hpp"

namespace pulsegrid::wrapper {
namespace {

constexpr int app_progress_descriptor = 3;
constexpr int app_crash_descriptor = 4;
constexpr double time_to_leave_trace_s = 5;

Command app_command(const Attempt& attempt, int progress_descriptor, int crash_descriptor) {
  Command command{.arguments = to_arguments(attempt.flags),
                  .descriptors = {{app_progress_descriptor, progress_descriptor}}};
  auto& arguments = command.arguments;
  arguments.insert(arguments.begin(), {sibling_program("pulsegrid-app"), "--progress-fd",
                                       std::to_string(app_progress_descriptor)});
  if (crash_descriptor >= 0) {
    command.descriptors[app_crash_descriptor] = crash_descriptor;
    arguments.insert(arguments.end(), {"--crash-fd", std::to_string(app_crash_descriptor)});
  }
  if (attempt.device) {
    command.environment = driver_environment(attempt.device->driver);
    command.environment[device_variable] = device_key(*attempt.device);
  }
  return command;
}

/// A damaged report is no reason to end a search.
std::optional<Progress> parse_progress(std::string_view line) {
  try {
    return nlohmann::json::parse(line).get<Progress>();
  } catch (const nlohmann::json::exception&) {
    return std::nullopt;
  }
}

/// Since the machine started. Only one of these clocks runs while it sleeps.
double time_asleep_s() {
  timespec with_sleep{};
  timespec without{};
  ::clock_gettime(CLOCK_MONOTONIC, &without);
  ::clock_gettime(CLOCK_BOOTTIME, &with_sleep);
  return static_cast<double>(with_sleep.tv_sec - without.tv_sec);
}

/// By a debugger, or by a signal that someone else sent.
bool is_stopped(pid_t pid) {
  const std::string status = text_of(fmt::format("/proc/{}/stat", pid));
  const auto state = status.rfind(") ");
  return state != std::string::npos && std::tolower(status[state + 2]) == 't';
}

}  // namespace

std::string RunEnding::describe() const {
  return was_hung ? fmt::format("made no progress for {:.0f} s", still_s) : "ended with " + status.describe();
}

AppRun::AppRun(const Attempt& attempt, double hang_limit_s, double time_to_quit_s)
    : time_to_quit_s_(time_to_quit_s),
      is_on_cpu_(!attempt.device),
      crash_record_(::memfd_create("pulsegrid-crash", MFD_CLOEXEC)),
      process_(app_command(attempt, progress_.write_end.get(), crash_record_.get())),
      watch_(hang_limit_s, attempt.flags.inputs.size()),
      slept_before_s_(time_asleep_s()) {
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
    const auto progress = parse_progress(line);
    if (!progress) continue;
    newest = last_progress_ = *progress;
    if (!since_hang_) watch_.note_progress(*progress);
  }
  return newest;
}

void AppRun::obey(Request request) {
  watch_for_hang();
  if (request == obeyed_) {
    const bool is_late = request == Request::quit && since_request_.elapsed_s() > time_to_quit_s_;
    if (is_late) process_.kill();
    return;
  }
  obeyed_ = request;
  since_request_ = {};
  if (request == Request::abort) process_.kill();
  if (request == Request::quit) process_.send_signal(SIGTERM);
  process_.send_signal(request == Request::suspend ? SIGSTOP : SIGCONT);
}

void AppRun::watch_for_hang() {
  const double step_s = std::exchange(since_look_, {}).elapsed_s();
  const double cpu_time_s = process_.cpu_time_s();
  const double cpu_step_s = cpu_time_s - std::exchange(cpu_time_at_look_s_, cpu_time_s);
  if (since_hang_) {
    if (since_hang_->elapsed_s() > time_to_leave_trace_s) process_.kill();
    return;
  }
  if (obeyed_ != Request::run || (cpu_step_s == 0 && is_stopped(process_.pid()))) return;
  // A search on the CPU gives way to all else, so time in which it got no processor counts for little.
  watch_.pass_time(is_on_cpu_ ? std::clamp(cpu_step_s, step_s / 10, step_s) : step_s);
  if (!watch_.is_hung()) return;
  since_hang_.emplace();
  ::tgkill(process_.pid(), process_.pid(), trace_signal());
}

RunEnding AppRun::ending(const ExitStatus& status) const {
  return {.status = status,
          .was_hung = since_hang_.has_value(),
          .still_s = watch_.still_s(),
          .machine_slept = time_asleep_s() > slept_before_s_ + 2,
          .progress = last_progress_,
          .trace = read_stack_trace(crash_record_.get())};
}

}  // namespace pulsegrid::wrapper
