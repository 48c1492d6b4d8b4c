#include "wrapper/supervision/supervisor.hpp"

#include <poll.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "wrapper/crashes/crash_report.hpp"

namespace pulsegrid::wrapper {
namespace {

/// BOINC's requests arrive in shared memory, so they can only be polled for. All else wakes us at once.
constexpr int host_poll_interval_ms = 50;

/// Ctrl-Z reaches only our process group, and the app has its own.
void stop_until_continued(AppRun* app) {
  if (app != nullptr) app->obey(Request::suspend);
  std::raise(SIGSTOP);
}

}  // namespace

Supervisor::Supervisor(Host& host, SignalQueue& signals, const Patience& patience)
    : host_(host),
      signals_(signals),
      prober_({.deadline_s = patience.probe_deadline_s,
               .is_cancelled = [this] { return read_signals(nullptr), must_end(); }}),
      hang_limit_s_(patience.hang_limit_s) {}

Outcome Supervisor::run(const SearchFlags& flags) {
  try {
    if (search(flags)) return Outcome::finished;
  } catch (const Error& error) {
    // A driver that is being replaced may be back later, and memory be free again, so the work is kept.
    if (error.code() == ExitCode::no_device || error.code() == ExitCode::out_of_memory) host_.postpone(error);
    if (error.code() != ExitCode::interrupted) throw;
  }
  return request() == Request::abort ? Outcome::aborted : Outcome::stopped;
}

bool Supervisor::search(const SearchFlags& flags) {
  wait_to_start({});
  if (must_end()) return false;
  Recovery recovery(host_, prober_, flags);
  while (!must_end()) {
    const Attempt attempt = recovery.next_attempt();
    const RunEnding ending = run_app(attempt, recovery);
    // A search that finishes while being asked to quit has still finished.
    if (ending.status.succeeded()) return recovery.note_success(), true;
    if (must_end()) break;
    if (ending.trace || ending.was_hung || (ending.status.signal != 0 && ending.status.signal != SIGKILL)) {
      spdlog::error("{}", crash_report(attempt, ending));
    }
    wait_to_start(recovery.note_failure(ending, status_.fraction_done));
  }
  return false;
}

RunEnding Supervisor::run_app(const Attempt& attempt, Recovery& recovery) {
  AppRun app(attempt, hang_limit_s_, host_.time_to_quit_s());
  const double earlier_cpu_time_s = status_.cpu_time_s;
  while (true) {
    wait_for_event(&app);
    const auto ending = app.process().poll();
    status_.app_pid = ending ? 0 : app.process().pid();
    status_.cpu_time_s = earlier_cpu_time_s + app.process().cpu_time_s();
    if (const auto progress = app.read_progress()) note_progress(*progress, recovery);
    if (ending && ending->succeeded()) status_.fraction_done = 1;
    host_.report(status_);
    if (ending) return app.ending(*ending);
    app.obey(request());
  }
}

void Supervisor::wait_to_start(std::chrono::milliseconds delay) {
  const auto start = std::chrono::steady_clock::now() + delay;
  while (!must_end() && (request() == Request::suspend || std::chrono::steady_clock::now() < start)) {
    wait_for_event(nullptr);
  }
}

void Supervisor::wait_for_event(AppRun* app) {
  std::array<pollfd, 2> watched{{{.fd = signals_.descriptor(), .events = POLLIN},
                                 {.fd = app != nullptr ? app->progress_descriptor() : -1, .events = POLLIN}}};
  ::poll(watched.data(), watched.size(), host_poll_interval_ms);
  read_signals(app);
}

void Supervisor::read_signals(AppRun* app) {
  while (const auto signal = signals_.next()) {
    if (signal == SIGTSTP) {
      stop_until_continued(app);
    } else if (signal != SIGCHLD) {
      signalled_to_quit_ = true;
    }
  }
}

void Supervisor::note_progress(const Progress& progress, Recovery& recovery) {
  const auto total = static_cast<double>(std::max<std::uint64_t>(progress.templates_total, 1));
  status_.fraction_done = std::min(static_cast<double>(progress.templates_done) / total, 1.0);
  if (progress.templates_saved <= templates_saved_) return;
  templates_saved_ = progress.templates_saved;
  status_.checkpoint_cpu_time_s = status_.cpu_time_s;
  recovery.note_progress();
}

Request Supervisor::request() const {
  const auto wanted = host_.request();
  return signalled_to_quit_ && wanted != Request::abort ? Request::quit : wanted;
}

bool Supervisor::must_end() const {
  const auto wanted = request();
  return wanted == Request::quit || wanted == Request::abort;
}

}  // namespace pulsegrid::wrapper
