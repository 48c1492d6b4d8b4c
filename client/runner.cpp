#include "client/runner.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "client/run_ending.hpp"
#include "client/transitions.hpp"

namespace pulsegrid::client {

void Runner::poll() {
  for (auto entry = runs_.begin(); entry != runs_.end();) {
    auto& run = entry->second;
    if (run.task().is_withdrawn) run.ask_to_end("<abort/>");
    const auto ending = run.poll();
    if (ending) settle_run(context_, run.task(), *ending, run.was_asked_to_end());
    entry = ending ? runs_.erase(entry) : std::next(entry);
  }
}

void Runner::start_tasks() {
  give_back_tasks_without_a_processor();
  for (const auto& processor : context_.machine.processors) {
    Task* const task = runs_.contains(&processor) ? nullptr : next_task_for(processor);
    if (task == nullptr) continue;
    task->state = TaskState::running;
    task->note.clear();
    context_.store.save(*task);
    runs_.try_emplace(&processor, context_, *task, processor);
    spdlog::info("{}: running on {}", task->name, processor.name);
  }
}

void Runner::quit_all() {
  for (auto& [processor, run] : runs_) run.ask_to_end("<quit/>");
}

Task* Runner::next_task_for(const Processor& processor) {
  const double now_unix_s = context_.now_unix_s();
  Task* next = nullptr;
  for (auto& [id, task] : context_.store.tasks()) {
    const bool can_run = task.state == TaskState::ready && task.gpu_type == processor.gpu_type &&
                         task.retry.is_over(now_unix_s);
    if (can_run && (next == nullptr || task.deadline_unix_s < next->deadline_unix_s)) next = &task;
  }
  return next;
}

void Runner::give_back_tasks_without_a_processor() {
  for (auto& [id, task] : context_.store.tasks()) {
    if (task.state != TaskState::ready) continue;
    if (std::ranges::count(context_.machine.processors, task.gpu_type, &Processor::gpu_type) > 0) continue;
    fail(context_, task, protocol::task_state::aborted, exit_status::missing_gpu,
         fmt::format("it needs a GPU of type {}, and OpenCL offers none", task.gpu_type));
  }
}

}  // namespace pulsegrid::client
