#include "client/scheduler/scheduler_reply.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "client/daemon/transitions.hpp"
#include "client/scheduler/assignment.hpp"
#include "client/scheduler/demand.hpp"
#include "client/store/cleanup.hpp"
#include "common/error.hpp"
#include "common/text.hpp"

namespace pulsegrid::client {
namespace {

constexpr std::size_t max_offers = 100;
constexpr std::size_t max_recent_failures = 5;
constexpr std::size_t max_name_bytes = 255;

bool lists(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::count(names, name) > 0;
}

Task* find_task(Context& context, const Project& project, const std::string& name) {
  for (auto& [id, task] : context.store.tasks()) {
    if (task.project_id == project.id && task.name == name) return &task;
  }
  return nullptr;
}

void count_in_totals(Project& project, const Task& task) {
  project.compute_time_s += task.elapsed_time_s;
  if (task.final_state == protocol::task_state::uploaded) {
    ++project.tasks_succeeded;
  } else if (task.exit_status != exit_status::aborted_by_project) {
    ++project.tasks_failed;
    auto& failures = project.recent_failures;
    if (failures.size() == max_recent_failures) failures.erase(failures.begin());
    failures.push_back(fmt::format("{}: {}", printable(task.name), task.note));
  }
}

std::vector<Task> forget_acknowledged(Context& context, Project& project,
                                      const protocol::SchedulerRequest& request,
                                      const protocol::SchedulerReply& reply) {
  std::vector<Task> forgotten;
  for (const auto& report : request.reports) {
    const Task* const task = find_task(context, project, report.name);
    if (task == nullptr || !lists(reply.acknowledged, report.name)) continue;
    spdlog::info("{}: reported", printable(task->name));
    count_in_totals(project, *task);
    forgotten.push_back(*task);
    context.store.remove(*task);
  }
  return forgotten;
}

/// Finished work is handed in whatever the server says.
void end_withdrawn(Context& context, const Project& project, const protocol::SchedulerReply& reply) {
  for (auto& [id, task] : context.store.tasks()) {
    if (task.project_id != project.id || task.state > TaskState::running) continue;
    if (!lists(reply.aborted, task.name) &&
        (task.has_started() || !lists(reply.aborted_if_not_started, task.name)))
      continue;
    task.is_withdrawn = true;
    context.store.save(task);
  }
}

/// A refused task is kept too, so that the server hears the reason.
bool accept(Context& context, const Project& project, const protocol::Task& offer,
            const protocol::SchedulerReply& reply) {
  Task task{.name = offer.name};
  std::string refusal;
  try {
    task = vetted_task(offer, reply);
  } catch (const Error& error) {
    refusal = fmt::format("refused: {}", error.what());
  }
  task.project_id = project.id;
  // No server sends a task that is late already, so it is our clock that is wrong.
  if (static_cast<double>(task.deadline_unix_s) > context.now_unix_s()) set_expiry(context, task);
  auto& stored = context.store.add(std::move(task));
  if (!refusal.empty())
    fail(context, stored, protocol::task_state::compute_error, exit_status::cannot_start, refusal);
  return refusal.empty();
}

void take_offers(Context& context, const Project& project, const protocol::SchedulerReply& reply,
                 ReplyEffect& effect) {
  for (const auto& offer : reply.tasks) {
    if (effect.accepted + effect.refused == max_offers || context.store.tasks().size() >= max_held_tasks)
      return;
    const bool can_be_reported = !offer.name.empty() && offer.name.size() <= max_name_bytes;
    if (!can_be_reported || find_task(context, project, offer.name) != nullptr) continue;
    ++(accept(context, project, offer, reply) ? effect.accepted : effect.refused);
  }
}

}  // namespace

ReplyEffect apply_to_tasks(Context& context, Project& project, const protocol::SchedulerRequest& request,
                           const protocol::SchedulerReply& reply) {
  ReplyEffect effect;
  const auto forgotten = forget_acknowledged(context, project, request, reply);
  end_withdrawn(context, project, reply);
  if (!project.is_leaving) take_offers(context, project, reply, effect);
  context.store.save(project);
  // Last, so that an input that a new task shares stays.
  delete_files_of(context.folder, context.store, forgotten);
  effect.acknowledged = forgotten.size();
  return effect;
}

}  // namespace pulsegrid::client
