#include "client/status.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "client/store.hpp"
#include "common/text.hpp"

namespace pulsegrid::client {
namespace {

using Json = nlohmann::ordered_json;

std::int64_t wait_s(double until_unix_s, double now_unix_s) {
  return std::llround(std::ceil(std::max(until_unix_s - now_unix_s, 0.0)));
}

std::string processor_of(const Task& task) { return task.gpu_type.empty() ? "CPU" : task.gpu_type; }

std::string project_text(const Project& project, double now_unix_s) {
  auto text = fmt::format("\n{} ({})\n  {} tasks done, {} failed\n", project.name, project.url,
                          project.tasks_succeeded, project.tasks_failed);
  if (!project.last_failure.empty()) text += fmt::format("  last failure: {}\n", project.last_failure);
  if (!project.message.empty()) text += fmt::format("  {}\n", project.message);
  if (const auto wait = wait_s(project.next_work_request_unix_s(), now_unix_s); wait > 0) {
    text += fmt::format("  next request for work in {} s at the earliest\n", wait);
  }
  return text;
}

std::string task_text(const Task& task, double now_unix_s) {
  auto text = fmt::format("  {}  {}  {}  {:.1f}%", printable(task.name), processor_of(task),
                          name_of(task.state), 100 * task.progress.fraction_done);
  if (!task.note.empty()) text += "  " + task.note;
  if (const auto wait = wait_s(task.retry.until_unix_s, now_unix_s); wait > 0)
    text += fmt::format("; next try in {} s", wait);
  return text + '\n';
}

Json project_json(const Project& project, double now_unix_s) {
  return {{"url", project.url},
          {"name", project.name},
          {"host_id", project.host_id},
          {"tasks_succeeded", project.tasks_succeeded},
          {"tasks_failed", project.tasks_failed},
          {"last_failure", project.last_failure},
          {"message", project.message},
          {"next_request_in_s", wait_s(project.next_work_request_unix_s(), now_unix_s)}};
}

Json task_json(const Task& task, const Project& project, double now_unix_s) {
  return {{"name", printable(task.name)},
          {"project", project.url},
          {"processor", processor_of(task)},
          {"state", name_of(task.state)},
          {"fraction_done", task.progress.fraction_done},
          {"cpu_time_s", task.progress.cpu_time_s},
          {"elapsed_time_s", task.elapsed_time_s},
          {"deadline_unix_s", task.deadline_unix_s},
          {"note", task.note},
          {"next_try_in_s", wait_s(task.retry.until_unix_s, now_unix_s)}};
}

}  // namespace

std::string status_text(const DataFolder& folder, double now_unix_s) {
  folder.require_attached();
  Store store(folder.database());
  const auto daemon = folder.lock_holder();
  auto text = daemon ? fmt::format("The client is running as process {}.\n", *daemon)
                     : "The client is not running.\n";
  for (const auto& [project_id, project] : store.projects()) {
    text += project_text(project, now_unix_s);
    for (const auto& [id, task] : store.tasks()) {
      if (task.project_id == project_id) text += task_text(task, now_unix_s);
    }
  }
  return text;
}

std::string status_json(const DataFolder& folder, double now_unix_s) {
  folder.require_attached();
  Store store(folder.database());
  Json status{
      {"running", folder.lock_holder().has_value()}, {"projects", Json::array()}, {"tasks", Json::array()}};
  for (const auto& [id, project] : store.projects())
    status["projects"].push_back(project_json(project, now_unix_s));
  for (const auto& [id, task] : store.tasks()) {
    status["tasks"].push_back(task_json(task, store.projects().at(task.project_id), now_unix_s));
  }
  return status.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace pulsegrid::client
