#include "client/daemon/daemon.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "client/daemon/membership.hpp"
#include "client/daemon/transitions.hpp"
#include "client/running/run_ending.hpp"
#include "client/store/cleanup.hpp"
#include "common/error.hpp"

namespace pulsegrid::client {
namespace {

/// The settings, the battery and the sensors are looked at this often.
constexpr double longest_sleep_s = 3;

// An idle daemon that is to exit waits no longer, and tries no more often, for work.
constexpr double patience_s = 60;
constexpr int patience_calls = 4;

void repair(Context& context) {
  delete_leftovers(context.folder, context.store);
  for (auto& [id, project] : context.store.projects()) {
    project.quiet_until_s = context.now_s() + std::clamp(project.quiet_until_unix_s - context.now_unix_s(),
                                                         0.0, Project::longest_delay_s);
  }
  for (auto& [id, task] : context.store.tasks()) {
    set_expiry(context, task);
    if (task.state == TaskState::running) settle_run(context, task, {}, true);
  }
}

}  // namespace

Daemon::Daemon(Context& context)
    : context_(context),
      prober_(context),
      governor_(context),
      runner_(context),
      transfers_(context),
      scheduler_calls_(context) {
  repair(context);
}

std::chrono::duration<double> Daemon::step() {
  const double start_s = context_.now_s();
  runner_.poll();
  prober_.step();
  governor_.step();
  runner_.steer();
  transfers_.step();
  runner_.steer();  // Again, for tasks whose last input has just come.
  scheduler_calls_.step();
  finish_leaving(context_.folder, context_.store);
  context_.store.commit();
  return std::chrono::duration<double>(std::max(next_step_s(start_s) - context_.now_s(), 0.0));
}

bool Daemon::wind_down() {
  runner_.quit_all();
  runner_.poll();
  context_.store.commit();
  return runner_.runs().empty();
}

Json Daemon::answer(const Json& request) {
  const std::string command = request.at("command");
  if (command == "status") {
    governor_.step();
    return live_status(context_, runner_);
  }
  if (command == "resume") {
    drop_waits();
    return Json::object();
  }
  if (command != "attach" && command != "detach")
    throw Error(ExitCode::usage, "the client knows no such command");
  const Project* const project = context_.store.find_project(request.at("url"));
  if (project != nullptr && command == "detach" && request.at("force")) runner_.drop_runs_of(*project);
  return change_membership(context_.folder, context_.store, request);
}

/// All but a server's own delay, which is not ours to drop.
void Daemon::drop_waits() {
  for (auto& [id, project] : context_.store.projects()) project.contact = project.work = {};
  for (auto& [id, task] : context_.store.tasks()) task.retry.until_s = 0;
  for (auto& [id, condition] : context_.conditions) condition.rest_until_s = 0;
  context_.next_probe_s = 0;
}

bool Daemon::is_idle() const {
  const double later_s = context_.now_s() + patience_s;
  const auto is_stranded = [this](const auto& entry) {
    return entry.second.state == TaskState::ready && !context_.machine.can_run(entry.second.gpu_type);
  };
  const auto has_nothing_for_us = [&](const auto& entry) {
    const Project& project = entry.second;
    return project.is_out_of_work || project.contact.failures >= patience_calls ||
           project.next_work_request_s() > later_s;
  };
  return !context_.machine.processors.empty() && !scheduler_calls_.is_calling() &&
         std::ranges::all_of(context_.store.tasks(), is_stranded) &&
         std::ranges::all_of(context_.store.projects(), has_nothing_for_us);
}

void Daemon::require_contact() const {
  for (const auto& [id, project] : context_.store.projects()) {
    if (project.contact.failures > 0) throw Error(ExitCode::failure, "{}: {}", project.url, project.message);
  }
}

double Daemon::next_step_s(double last_step_s) const {
  double next_s = std::min(last_step_s + longest_sleep_s, runner_.next_step_s());
  const auto consider = [&](double time_s) {
    if (time_s > last_step_s) next_s = std::min(next_s, time_s);
  };
  for (const auto& [id, task] : context_.store.tasks()) consider(task.retry.until_s);
  for (const auto& [id, project] : context_.store.projects()) {
    consider(project.next_call_s());
    consider(project.next_work_request_s());
  }
  return next_s;
}

}  // namespace pulsegrid::client
