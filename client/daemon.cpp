#include "client/daemon.hpp"

#include <algorithm>

#include "client/cleanup.hpp"
#include "client/run_ending.hpp"
#include "common/error.hpp"

namespace pulsegrid::client {
namespace {

constexpr double heartbeat_interval_s = 1;
constexpr double longest_sleep_s = 60;

// An idle daemon that is to exit waits no longer, and tries no more often, for work.
constexpr double patience_s = 60;
constexpr int patience_calls = 4;

/// Starting the client is the volunteer's way to say "try now", so every wait is dropped.
void repair(Context& context) {
  delete_leftovers(context);
  for (auto& [id, project] : context.store.projects()) project.contact = project.work = {};
  for (auto& [id, task] : context.store.tasks()) {
    task.retry = {};
    if (task.state == TaskState::running) settle_run(context, task, {}, true);
    // Its inputs may have been lost with the power; if not, it is ready again at the first step.
    if (task.state == TaskState::ready) task.state = TaskState::downloading;
  }
}

}  // namespace

Daemon::Daemon(Context& context)
    : context_(context), runner_(context), transfers_(context), scheduler_calls_(context) {
  repair(context);
}

std::chrono::duration<double> Daemon::step() {
  const double start_unix_s = context_.now_unix_s();
  runner_.poll();
  transfers_.step();
  runner_.start_tasks();
  scheduler_calls_.step();
  return std::chrono::duration<double>(std::max(next_step_unix_s(start_unix_s) - context_.now_unix_s(), 0.0));
}

bool Daemon::wind_down() {
  runner_.quit_all();
  runner_.poll();
  return !runner_.is_busy();
}

bool Daemon::is_idle() const {
  const auto has_nothing_for_us = [this](const auto& entry) {
    const Project& project = entry.second;
    return scheduler_calls_.is_out_of_work(project) || project.contact.failures >= patience_calls ||
           project.next_work_request_unix_s() > context_.now_unix_s() + patience_s;
  };
  return context_.store.tasks().empty() && !scheduler_calls_.is_calling() &&
         std::ranges::all_of(context_.store.projects(), has_nothing_for_us);
}

void Daemon::require_contact() const {
  for (const auto& [id, project] : context_.store.projects()) {
    if (project.contact.failures > 0) throw Error(ExitCode::failure, "{}: {}", project.url, project.message);
  }
}

double Daemon::next_step_unix_s(double last_step_unix_s) const {
  double next_unix_s = last_step_unix_s + (runner_.is_busy() ? heartbeat_interval_s : longest_sleep_s);
  const auto consider = [&](const Backoff& backoff) {
    if (!backoff.is_over(last_step_unix_s)) next_unix_s = std::min(next_unix_s, backoff.until_unix_s);
  };
  for (const auto& [id, task] : context_.store.tasks()) consider(task.retry);
  for (const auto& [id, project] : context_.store.projects()) {
    consider(project.contact);
    consider(project.work);
  }
  return next_unix_s;
}

}  // namespace pulsegrid::client
