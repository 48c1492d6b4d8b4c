#include "client/daemon/membership.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "client/store/account_key.hpp"
#include "client/store/cleanup.hpp"
#include "common/random.hpp"
#include "common/system_state.hpp"
#include "common/text.hpp"

namespace pulsegrid::client {
namespace {

std::ptrdiff_t count_tasks_of(Store& store, const Project& project) {
  return std::ranges::count(store.tasks(), project.id,
                            [](const auto& entry) { return entry.second.project_id; });
}

/// A key may be the only way into its account, and a mistyped one must not cost that. Returns what to tell
/// the user.
std::string keep_replaced_key(const DataFolder& folder, const Project& project, const std::string& new_key) {
  const auto old_key = text_of(folder.key_file(project.id));
  if (old_key.empty() || old_key == new_key) return {};
  const auto path = folder.replaced_keys_file(project.id);
  write_key(path, std::string(trim(text_of(path) + '\n' + old_key)));
  return fmt::format(", and the one that it replaced is in {}", path.string());
}

std::string join(const DataFolder& folder, Store& store, const nlohmann::json& request) {
  const std::string key = request.at("key");
  Project* project = store.find_project(request.at("url"));
  const bool is_new = project == nullptr;
  if (is_new) project = &store.add(Project{.url = request.at("url"), .host_cpid = random_hex(16)});
  std::string replaced;
  try {
    if (is_new || !key.empty()) {
      const auto checked = parse_key(key, project->url);
      replaced = keep_replaced_key(folder, *project, checked);
      write_key(folder.key_file(project->id), checked);
    }
  } catch (const Error&) {
    if (is_new) store.remove(*project);
    throw;
  }
  project->scheduler_url = request.at("scheduler_url");
  project->name = request.at("name");
  project->share = std::max(request.value("share", project->share), 1);
  project->is_leaving = false;
  // The server's delay may have been its answer to the old key.
  if (!key.empty()) project->quiet_until_s = project->quiet_until_unix_s = 0;
  project->contact = project->work = {};
  store.save(*project);
  return fmt::format("Attached to {}. The account key is in {}{}", project->name,
                     folder.key_file(project->id).string(), replaced);
}

std::string leave(const DataFolder& folder, Store& store, const nlohmann::json& request) {
  const std::string url = request.at("url");
  Project* const project = store.find_project(url);
  if (project == nullptr)
    throw Error(ExitCode::usage, "not attached to {}; pulsegrid-client status lists the projects", url);
  const auto name = project->name;
  const auto tasks = count_tasks_of(store, *project);
  if (tasks == 0 || request.at("force")) {
    forget_project(folder, store, *project);
    return fmt::format("Detached from {}.", name);
  }
  project->is_leaving = true;
  store.save(*project);
  for (auto& [id, task] : store.tasks()) {
    if (task.project_id != project->id || task.state > TaskState::running) continue;
    task.is_withdrawn = true;
    store.save(task);
  }
  return fmt::format("Leaving {} once the running client has handed in or given back its tasks ({}).", name,
                     tasks);
}

}  // namespace

nlohmann::json change_membership(const DataFolder& folder, Store& store, const nlohmann::json& request) {
  const auto message =
      request.at("command") == "attach" ? join(folder, store, request) : leave(folder, store, request);
  store.require_commit();
  return {{"message", message}};
}

void finish_leaving(const DataFolder& folder, Store& store) {
  for (auto entry = store.projects().begin(); entry != store.projects().end();) {
    const Project& project = entry++->second;
    if (project.is_leaving && count_tasks_of(store, project) == 0) forget_project(folder, store, project);
  }
}

}  // namespace pulsegrid::client
