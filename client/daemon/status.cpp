#include "client/daemon/status.hpp"

#include <unistd.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "client/daemon/idleness.hpp"
#include "common/text.hpp"

namespace pulsegrid::client {
namespace {

constexpr std::ptrdiff_t max_listed_tasks = 50;
constexpr double rounding_s = 1e-6;

std::int64_t wait_s(double until_s, double now_s) {
  return std::llround(std::ceil(std::max(until_s - now_s - rounding_s, 0.0)));
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(printable(text)); }

Json number_or_null(const std::optional<double>& number) { return number ? Json(*number) : Json(); }

Json candidate_json(const BestCandidate& best) {
  if (best.task.empty()) return nullptr;
  return {{"task", best.task},
          {"frequency_hz", best.row.frequency_hz},
          {"period_s", best.row.period_s},
          {"radius_lt_s", best.row.radius_lt_s},
          {"sigma", best.row.sigma},
          {"score", best.row.score}};
}

Json project_json(const Project& project, double now_s) {
  return {{"url", project.url},
          {"name", project.name},
          {"host_id", project.host_id},
          {"share", project.share},
          {"is_leaving", project.is_leaving},
          {"tasks_succeeded", project.tasks_succeeded},
          {"tasks_failed", project.tasks_failed},
          {"compute_time_s", project.compute_time_s},
          {"recent_failures", project.recent_failures},
          {"best_candidate", candidate_json(project.best)},
          {"message", project.message},
          {"next_request_in_s", wait_s(project.next_work_request_s(), now_s)}};
}

Json task_json(const Task& task, const Project& project, double now_s) {
  return {{"name", printable(task.name)},
          {"project", project.url},
          {"processor", task.gpu_type.empty() ? "CPU" : task.gpu_type},
          {"state", name_of(task.state)},
          {"fraction_done", task.progress.fraction_done},
          {"cpu_time_s", task.progress.cpu_time_s},
          {"elapsed_time_s", task.elapsed_time_s},
          {"deadline_unix_s", task.deadline_unix_s},
          {"note", task.note},
          {"next_try_in_s", wait_s(task.retry.until_s, now_s)}};
}

void add_tasks_to(Json& status, Store& store, double now_s) {
  std::vector<const Task*> tasks;
  std::array<std::size_t, task_state_names.size()> counts{};
  for (const auto& [id, task] : store.tasks()) {
    tasks.push_back(&task);
    ++counts.at(static_cast<std::size_t>(task.state));
  }
  for (std::size_t state = 0; state < counts.size(); ++state) {
    status["task_counts"][std::string(task_state_names.at(state))] = counts.at(state);
  }
  const auto listed = std::min(std::ssize(tasks), max_listed_tasks);
  std::ranges::partial_sort(tasks, tasks.begin() + listed, {}, [](const Task* task) {
    return std::tuple(task->state != TaskState::running, task->note.empty(), task->id);
  });
  tasks.resize(listed);
  for (const Task* task : tasks)
    status["tasks"].push_back(task_json(*task, store.projects().at(task->project_id), now_s));
}

Json common_status(const DataFolder& folder, Store& store, const SettingsFile& settings, double now_s) {
  Json status{{"running", false},
              {"paused", std::filesystem::exists(folder.pause_file())},
              {"settings_file", printable(folder.settings_file().string())},
              {"settings_problem", text_or_null(settings.problem())}};
  for (const char* list : {"warnings", "devices", "projects", "tasks"}) status[list] = Json::array();
  for (const auto& [id, project] : store.projects())
    status["projects"].push_back(project_json(project, now_s));
  add_tasks_to(status, store, now_s);
  return status;
}

/// BOINC's channels carry only a fraction, so the templates are counted here: the bank's lines that start
/// with a number, for each series.
double count_templates(const DataFolder& folder, const Task& task) {
  const auto flag = std::ranges::find(task.arguments, "-t");
  if (task.arguments.end() - flag < 2) return 0;
  const auto bank = std::ranges::find(task.inputs, flag[1], &TaskFile::open_name);
  if (bank == task.inputs.end()) return 0;
  std::ifstream file(folder.input(task, *bank));
  double templates = 0;
  for (std::string line; std::getline(file, line);) {
    if (trim(line).find_first_of("0123456789.+\"") == 0) ++templates;
  }
  return templates * static_cast<double>(std::ranges::count(task.arguments, "-i"));
}

Json run_json(const Context& context, const WrapperRun& run) {
  auto& task = run.task();
  const double rate = run.fraction_per_s();
  if (rate > 0 && task.templates == 0) task.templates = count_templates(context.folder, task);
  return {{"name", task.name},
          {"fraction_done", task.progress.fraction_done},
          {"templates_per_s", rate > 0 ? Json(rate * task.templates) : Json()},
          {"time_left_s", rate > 0 ? Json((1 - task.progress.fraction_done) / rate) : Json()}};
}

Json reason_json(const Reason& reason, double now_s) {
  return {{"code", reason.code},
          {"source", reason.is_servers ? "server" : "client"},
          {"text", printable(reason.text)},
          {"needed", text_or_null(reason.needed)},
          {"actual", text_or_null(reason.actual)},
          {"next_try_in_s", reason.next_try_s ? Json(wait_s(*reason.next_try_s, now_s)) : Json()}};
}

Json device_json(Context& context, const Runner& runner, const Processor& processor) {
  const auto& condition = context.conditions[processor.id];
  const auto speed = context.store.speeds().find(processor.speed_key());
  Json device{{"id", processor.id},
              {"name", processor.name},
              {"percent", condition.percent},
              {"temperature_c", number_or_null(condition.temperature_c)},
              {"measured_flops", speed == context.store.speeds().end() ? Json() : Json(speed->second)},
              {"task", nullptr},
              {"idle", Json::array()}};
  if (const auto run = runner.runs().find(processor.id); run != runner.runs().end()) {
    device["task"] = run_json(context, run->second);
    return device;
  }
  for (const auto& reason : explain_idleness(context, processor))
    device["idle"].push_back(reason_json(reason, context.now_s()));
  return device;
}

/// Why there is no GPU, and what waits for one that has gone.
void add_missing_gpus(Json& status, Context& context) {
  const auto& machine = context.machine;
  const auto stranded = std::ranges::count_if(context.store.tasks(), [&](const auto& entry) {
    return entry.second.state < TaskState::running && !machine.can_run(entry.second.gpu_type);
  });
  Reason reason{.code = "no_gpu", .text = machine.gpu_problem, .next_try_s = context.next_probe_s};
  if (stranded > 0) {
    reason.text +=
        fmt::format("{}tasks kept for a GPU that is gone: {}", reason.text.empty() ? "" : "; ", stranded);
  }
  if (machine.processors.empty()) reason = {"probing", "the drivers are being tested"};
  status["missing_gpu"] = reason.text.empty() ? Json() : reason_json(reason, context.now_s());
}

}  // namespace

Json stored_status(const DataFolder& folder, Store& store) {
  return common_status(folder, store, SettingsFile(folder.settings_file()), 0);
}

Json live_status(Context& context, const Runner& runner) {
  auto status = common_status(context.folder, context.store, context.settings, context.now_s());
  status["running"] = true;
  status["pid"] = ::getpid();
  for (const auto& warning : context.warnings) status["warnings"].push_back(printable(warning));
  for (const auto& processor : context.machine.processors)
    status["devices"].push_back(device_json(context, runner, processor));
  add_missing_gpus(status, context);
  return status;
}

}  // namespace pulsegrid::client
