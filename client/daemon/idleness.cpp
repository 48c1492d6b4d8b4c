#include "client/daemon/idleness.hpp"

#include "client/limits/duty_cycle.hpp"
#include "client/scheduler/demand.hpp"

namespace pulsegrid::client {
namespace {

/// The task of this type that is nearest to running, if there is one.
const Task* nearest_task(Context& context, const Processor& processor) {
  const Task* nearest = nullptr;
  for (const auto& [id, task] : context.store.tasks()) {
    if (task.gpu_type != processor.gpu_type || task.state >= TaskState::running) continue;
    if (nearest == nullptr || task.retry.until_s < nearest->retry.until_s) nearest = &task;
  }
  return nearest;
}

Reason explain_task(Context& context, const Processor& processor, const Task& task) {
  const double now_s = context.now_s();
  if (!task.retry.is_over(now_s)) {
    const bool is_download = task.state == TaskState::downloading;
    auto reason = task.obstacle.value_or(Reason{
        .code = is_download ? "download_failed" : "postponed", .text = task.note, .is_servers = is_download});
    reason.text = fmt::format("{} waits: {}", task.name, reason.text);
    reason.next_try_s = task.retry.until_s;
    return reason;
  }
  if (task.state == TaskState::downloading) return {"downloading", task.name + " is being downloaded"};
  const int percent = context.conditions[processor.id].percent;
  const DutyCycle duty(percent, now_s);
  if (duty.is_working) return {"starting", task.name + " is about to start"};
  return {.code = "percent",
          .text = fmt::format("it works {}% of the time", percent),
          .next_try_s = duty.next_change_s};
}

Reason explain_project(Context& context, const Project& project) {
  const double next_s = project.next_work_request_s();
  const auto until_next = [&](const char* code, const std::string& text, bool is_servers) {
    return Reason{.code = code, .text = text, .next_try_s = next_s, .is_servers = is_servers};
  };
  if (project.is_leaving) return {"leaving", "you are leaving this project"};
  if (const auto uploads = count_in_state(context, project, TaskState::uploading);
      uploads >= max_waiting_uploads) {
    return {.code = "uploads_waiting",
            .text = "too many results wait to be uploaded",
            .needed = fmt::format("under {}", max_waiting_uploads),
            .actual = std::to_string(uploads),
            .is_servers = true};
  }
  if (project.is_out_of_work) return until_next("no_work", project.message, true);
  if (project.contact.failures > 0) {
    return until_next("call_failed",
                      project.message.empty() ? "its last reply was of no use" : project.message, true);
  }
  if (next_s <= context.now_s()) return {"asking", "asking for work"};
  if (next_s == project.quiet_until_s)
    return until_next("server_delay", "it asked not to be called yet", true);
  return until_next("task_failed", "a task failed, so the next request for work waits", false);
}

}  // namespace

std::vector<Reason> explain_idleness(Context& context, const Processor& processor) {
  if (const auto& hold = context.conditions[processor.id].hold) return {*hold};
  if (const Task* const task = nearest_task(context, processor))
    return {explain_task(context, processor, *task)};
  if (!takes_new_tasks(context, processor)) {
    return {{"gpu_preferred", "the GPUs take the tasks; beside_gpu = true in the settings adds the CPU"}};
  }
  std::vector<Reason> reasons;
  for (const auto& [id, project] : context.store.projects()) {
    auto& reason = reasons.emplace_back(explain_project(context, project));
    reason.text = fmt::format("{}: {}", project.name, reason.text);
  }
  if (reasons.empty())
    reasons.push_back({"no_project", "there is no project; pulsegrid-client attach URL joins one"});
  return reasons;
}

}  // namespace pulsegrid::client
