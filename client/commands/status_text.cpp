#include "client/commands/status_text.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "client/daemon/status.hpp"
#include "client/store/task.hpp"
#include "common/wording.hpp"

namespace pulsegrid::client {
namespace {

std::string string_at(const Json& object, const char* key) {
  const auto value = object.find(key);
  return value != object.end() && value->is_string() ? value->get<std::string>() : "";
}

double number_at(const Json& object, const char* key) { return object.at(key).get<double>(); }

std::string next_try_text(const Json& object) {
  const auto& wait_s = object.at("next_try_in_s");
  return wait_s > 0 ? "; next try in " + duration_text(wait_s) : "";
}

std::string reason_text(const Json& reason) {
  auto text = string_at(reason, "text");
  if (!reason.at("needed").is_null())
    text += fmt::format(" (needs {}, has {})", string_at(reason, "needed"), string_at(reason, "actual"));
  return text + next_try_text(reason) + '\n';
}

std::string run_text(const Json& run) {
  auto text =
      fmt::format("  running {}: {:.1f}%", string_at(run, "name"), 100 * number_at(run, "fraction_done"));
  if (!run.at("time_left_s").is_null()) {
    text += fmt::format(", {:.0f} templates/s, {} left", number_at(run, "templates_per_s"),
                        duration_text(number_at(run, "time_left_s")));
  }
  return text + '\n';
}

std::string device_text(const Json& device) {
  auto text = fmt::format("{}  {}", string_at(device, "id"), string_at(device, "name"));
  if (device.at("percent") != 100) text += fmt::format(", limited to {}%", number_at(device, "percent"));
  if (!device.at("temperature_c").is_null())
    text += fmt::format(", {:.0f} C", number_at(device, "temperature_c"));
  text += '\n';
  if (!device.at("task").is_null()) text += run_text(device.at("task"));
  for (const auto& reason : device.at("idle"))
    text += fmt::format("  idle [{}]: {}", string_at(reason, "source"), reason_text(reason));
  return text;
}

std::string project_text(const Json& project) {
  auto text =
      fmt::format("\n{} ({}), {}\n  {} tasks done, {} failed, in {}\n", string_at(project, "name"),
                  string_at(project, "url"),
                  project.at("is_leaving") ? "leaving" : fmt::format("share {}", number_at(project, "share")),
                  number_at(project, "tasks_succeeded"), number_at(project, "tasks_failed"),
                  duration_text(number_at(project, "compute_time_s")));
  if (const auto& best = project.at("best_candidate"); !best.is_null()) {
    text += fmt::format("  best candidate: {:.4f} Hz, score {:.1f}, in {}\n", number_at(best, "frequency_hz"),
                        number_at(best, "score"), string_at(best, "task"));
  }
  for (const auto& failure : project.at("recent_failures"))
    text += fmt::format("  failed: {}\n", failure.get<std::string>());
  if (const auto message = string_at(project, "message"); !message.empty())
    text += "  last call: " + message + '\n';
  return text;
}

/// Counts them all, and names those with something to say.
std::string tasks_text(const Json& status) {
  std::string counts;
  for (const auto state : task_state_names) {
    const int count = status.at("task_counts").at(std::string(state));
    if (count > 0) counts += fmt::format("{} {} {}", counts.empty() ? "" : ",", count, state);
  }
  auto text = counts.empty() ? "" : "\nTasks:" + counts + '\n';
  for (const auto& task : status.at("tasks")) {
    if (string_at(task, "note").empty()) continue;
    text += fmt::format("  {}, {}: {}{}\n", string_at(task, "name"), string_at(task, "state"),
                        string_at(task, "note"), next_try_text(task));
  }
  return text;
}

}  // namespace

std::string status_text(const Json& status) {
  auto text = status.at("running")
                  ? fmt::format("The client is running as process {}.", status.at("pid").get<int>())
                  : "The client is not running; pulsegrid-client run starts it.";
  text += status.at("paused") ? " It is paused.\n" : "\n";
  if (const auto problem = string_at(status, "settings_problem"); !problem.empty()) {
    text += "The settings file is not in force: " + problem + '\n';
  }
  for (const auto& warning : status.at("warnings"))
    text += fmt::format("Warning: {}\n", warning.get<std::string>());
  if (status.at("running")) text += '\n';
  if (const auto missing = status.value("missing_gpu", Json()); !missing.is_null())
    text += "GPU: " + reason_text(missing);
  for (const auto& device : status.at("devices")) text += device_text(device);
  for (const auto& project : status.at("projects")) text += project_text(project);
  return text + tasks_text(status);
}

}  // namespace pulsegrid::client
