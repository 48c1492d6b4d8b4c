#include "client/scheduler/demand.hpp"

#include <algorithm>
#include <cmath>

namespace pulsegrid::client {
namespace {

/// The one that runs, and the next, which is downloaded meanwhile.
constexpr double tasks_per_processor = 2;
/// Shares are met over about this much of the processors' time.
constexpr double usage_memory_s = 86400;

/// A first try at uploading counts, so that one call can both report a task and replace it.
bool is_in_buffer(const Task& task) {
  return task.state < TaskState::uploading ||
         (task.state == TaskState::uploading && task.retry.failures == 0);
}

double open_processors(Context& context, const std::string& gpu_type) {
  return static_cast<double>(
      std::ranges::count_if(context.machine.processors, [&](const Processor& processor) {
        return processor.gpu_type == gpu_type && takes_new_tasks(context, processor) &&
               !context.conditions[processor.id].hold;
      }));
}

/// The slowest of this type's measured speeds, since a task may land on any of them. 0 if there is none.
double measured_flops(Context& context, const std::string& gpu_type) {
  double slowest = 0;
  for (const auto& processor : context.machine.processors) {
    const auto speed = context.store.speeds().find(processor.speed_key());
    if (processor.gpu_type != gpu_type || speed == context.store.speeds().end()) continue;
    const int percent = context.conditions[processor.id].percent;
    const double flops = speed->second * percent / 100;
    if (percent > 0 && (slowest == 0 || flops < slowest)) slowest = flops;
  }
  return slowest;
}

/// Tasks in the buffer count too, or the first project to be asked would fill it.
double use_of_share(Context& context, const Project& project) {
  double usage_s = project.usage_s;
  for (const auto& [id, task] : context.store.tasks()) {
    if (task.project_id != project.id || task.state > TaskState::running) continue;
    const double flops = measured_flops(context, task.gpu_type);
    usage_s += std::max(flops > 0 ? task.operations_left() / flops : 0, 1e-3);
  }
  return usage_s / project.share;
}

bool may_have_work(Context& context, const Project& project) {
  const double now_s = context.now_s();
  return !project.is_leaving && project.work.is_over(now_s) && project.contact.is_over(now_s) &&
         count_in_state(context, project, TaskState::uploading) < max_waiting_uploads;
}

}  // namespace

bool takes_new_tasks(const Context& context, const Processor& processor) {
  return !processor.gpu_type.empty() || context.machine.coprocs.empty() || context.settings->cpu_beside_gpu;
}

double flops_for(Context& context, const std::string& gpu_type) {
  if (const double flops = measured_flops(context, gpu_type); flops > 0) return flops;
  const auto& versions = context.machine.app_versions;
  const auto version =
      std::ranges::find(versions, plan_class_for(gpu_type), &protocol::AppVersion::plan_class);
  return version == versions.end() ? 0 : version->flops;
}

protocol::WorkDemand demand_for(Context& context, const std::string& gpu_type) {
  const double processors = open_processors(context, gpu_type);
  if (processors == 0) return {};
  double tasks = 0;
  double operations = 0;
  for (const auto& [id, task] : context.store.tasks()) {
    if (task.gpu_type != gpu_type || !is_in_buffer(task)) continue;
    ++tasks;
    // A server that gives no estimate must not be asked without end.
    operations += task.operations > 0 ? task.operations_left() : HUGE_VAL;
  }
  const double missing_tasks = std::max(processors * tasks_per_processor - tasks, 0.0);
  // An estimate could be out by a factor of a hundred, so only a measured speed fills the larger buffer.
  const double flops = measured_flops(context, gpu_type);
  const double missing_s =
      flops > 0 ? 60.0 * context.settings->buffer_minutes * processors - operations / flops : 0;
  // BOINC's server sends nothing for no seconds, and then goes on until it has met the number of tasks.
  return {.work_s = std::max(missing_s, missing_tasks > 0 ? 1e-3 : 0), .idle_instances = missing_tasks};
}

std::ptrdiff_t count_in_state(Context& context, const Project& project, TaskState state) {
  return std::ranges::count_if(context.store.tasks(), [&](const auto& entry) {
    return entry.second.project_id == project.id && entry.second.state == state;
  });
}

const Project* project_to_ask(Context& context) {
  bool wants_work = false;
  bool is_starving = false;
  for (const auto& processor : context.machine.processors) {
    const auto demand = demand_for(context, processor.gpu_type);
    wants_work = wants_work || demand.work_s > 0;
    is_starving = is_starving || demand.idle_instances > open_processors(context, processor.gpu_type);
  }
  if (!wants_work || context.store.tasks().size() >= max_held_tasks) return nullptr;

  // A short delay of the server's is worth waiting out, unless a processor would stand still meanwhile.
  const auto is_quiet = [&](const Project& project) { return project.quiet_until_s > context.now_s(); };
  const Project* best = nullptr;
  for (const auto& [id, project] : context.store.projects()) {
    if (!may_have_work(context, project) || (is_starving && is_quiet(project))) continue;
    if (best == nullptr || use_of_share(context, project) < use_of_share(context, *best)) best = &project;
  }
  return best == nullptr || is_quiet(*best) ? nullptr : best;
}

void charge(Context& context, std::int64_t project_id, double time_s) {
  for (auto& [id, project] : context.store.projects()) {
    project.usage_s = project.usage_s * std::exp(-time_s / usage_memory_s) + (id == project_id ? time_s : 0);
  }
}

}  // namespace pulsegrid::client
