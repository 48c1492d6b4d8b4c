#include "client/running/runner.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "client/daemon/transitions.hpp"
#include "client/limits/duty_cycle.hpp"
#include "client/limits/governor.hpp"
#include "client/running/run_ending.hpp"

namespace pulsegrid::client {
namespace {

/// The first task on a GPU also compiles its kernels, so later ones must soon outweigh it.
constexpr double weight_of_new_speed = 0.5;

void measure_speed(Store& store, const Processor& processor, const Task& task) {
  if (task.operations <= 0 || task.active_time_s <= 0) return;
  const double flops = task.operations / task.active_time_s;
  const auto old = store.speeds().find(processor.speed_key());
  store.save_speed(processor.speed_key(),
                   old == store.speeds().end() ? flops : std::lerp(old->second, flops, weight_of_new_speed));
}

}  // namespace

void Runner::poll() {
  for (auto entry = runs_.begin(); entry != runs_.end();) {
    const auto ending = entry->second.poll();
    if (ending) settle(entry->second, *ending);
    entry = ending ? runs_.erase(entry) : std::next(entry);
  }
}

void Runner::settle(const WrapperRun& run, const ExitStatus& ending) {
  // A card in exclusive mode may have been hidden only by this run.
  if (!context_.machine.has(run.processor().id)) context_.next_probe_s = 0;
  if (const auto fault = settle_run(context_, run.task(), ending, run.was_asked_to_end())) {
    note_failure(context_, run.processor(), *fault);
  } else if (run.task().state == TaskState::uploading) {
    note_success(context_, run.processor());
    measure_speed(context_.store, run.processor(), run.task());
  }
}

void Runner::steer() {
  const double now_s = context_.now_s();
  give_back_unwanted_tasks();
  next_steer_s_ = HUGE_VAL;
  const auto may_work_now = [&](const Condition& condition) {
    const DutyCycle duty(condition.percent, now_s);
    next_steer_s_ = std::min(next_steer_s_, duty.next_change_s);
    return duty.is_working;
  };
  for (auto& [id, run] : runs_) {
    const auto& condition = context_.conditions[id];
    if (run.task().is_withdrawn) run.ask_to_end("<abort/>");
    // No limit would reach a card that the last probe lost.
    if (condition.hold || !context_.machine.has(id)) run.ask_to_end("<quit/>");
    run.set_suspended(!may_work_now(condition));
  }
  for (const auto& processor : context_.machine.processors) {
    const auto& condition = context_.conditions[processor.id];
    if (condition.hold || runs_.contains(processor.id)) continue;
    Task* const task = next_task_for(processor);
    if (task != nullptr && may_work_now(condition)) start(*task, processor);
  }
}

void Runner::start(Task& task, Processor processor) {
  if (context_.folder.first_missing_input(task) != task.inputs.end()) {
    next_steer_s_ = 0;
    return advance(context_, task, TaskState::downloading);
  }
  const int threads = context_.settings->cpu_threads;
  if (threads > 0) processor.cpu_count = std::min(processor.cpu_count, threads);
  task.state = TaskState::running;
  task.note.clear();
  context_.store.save(task);
  try {
    context_.store.require_commit();
    runs_.try_emplace(processor.id, context_, task, processor);
    spdlog::info("{}: running on {}", task.name, processor.id);
  } catch (const std::runtime_error& error) {
    task.state = TaskState::ready;
    retry_later(context_, task, error.what());
  }
}

void Runner::quit_all() {
  for (auto& [id, run] : runs_) run.ask_to_end("<quit/>");
}

void Runner::drop_runs_of(const Project& project) {
  std::erase_if(runs_, [&](const auto& entry) { return entry.second.task().project_id == project.id; });
}

double Runner::next_step_s() const {
  double next_s = next_steer_s_;
  for (const auto& [id, run] : runs_) next_s = std::min(next_s, run.next_poll_s());
  return next_s;
}

Task* Runner::next_task_for(const Processor& processor) {
  const double now_s = context_.now_s();
  Task* next = nullptr;
  for (auto& [id, task] : context_.store.tasks()) {
    const bool can_run =
        task.state == TaskState::ready && task.gpu_type == processor.gpu_type && task.retry.is_over(now_s);
    if (can_run && (next == nullptr || task.deadline_unix_s < next->deadline_unix_s)) next = &task;
  }
  return next;
}

/// A late task that has started is finished, as a server may still take it, unless its GPU is gone.
void Runner::give_back_unwanted_tasks() {
  const double now_s = context_.now_s();
  for (auto& [id, task] : context_.store.tasks()) {
    if (task.state >= TaskState::running) continue;
    if (task.is_withdrawn) {
      withdraw(context_, task);
    } else if (task.expires_s && now_s > *task.expires_s && !context_.machine.processors.empty() &&
               (!task.has_started() || !context_.machine.can_run(task.gpu_type))) {
      fail(context_, task, protocol::task_state::aborted, exit_status::unstarted_late,
           "its deadline passed before it could run");
    }
  }
}

}  // namespace pulsegrid::client
