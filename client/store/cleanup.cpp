#include "client/store/cleanup.hpp"

#include <unordered_set>

namespace pulsegrid::client {
namespace {

namespace fs = std::filesystem;

void collect_paths(const DataFolder& folder, const Task& task, std::unordered_set<std::string>& paths) {
  paths.insert(folder.slot(task));
  for (const auto& file : task.inputs) {
    const auto path = folder.input(task, file);
    paths.insert({path, DataFolder::partial(path)});
  }
  for (const auto& file : task.outputs) paths.insert(folder.output(task, file));
}

void delete_unowned(const DataFolder& folder, Store& store,
                    const std::unordered_set<std::string>& candidates) {
  if (candidates.empty() || !store.commit()) return;
  std::unordered_set<std::string> owned;
  for (const auto& [id, task] : store.tasks()) collect_paths(folder, task, owned);
  for (const auto& path : candidates) {
    if (!owned.contains(path)) fs::remove_all(path);
  }
}

}  // namespace

void delete_files_of(const DataFolder& folder, Store& store, const std::vector<Task>& forgotten) {
  std::unordered_set<std::string> candidates;
  for (const auto& task : forgotten) collect_paths(folder, task, candidates);
  delete_unowned(folder, store, candidates);
}

void delete_leftovers(const DataFolder& folder, Store& store) {
  std::unordered_set<std::string> candidates;
  const auto add_contents = [&](const fs::path& parent) {
    std::error_code absent;
    for (const auto& entry : fs::directory_iterator(parent, absent)) candidates.insert(entry.path());
  };
  add_contents(folder.slots());
  for (const auto& [id, project] : store.projects()) add_contents(folder.project_folder(id));
  delete_unowned(folder, store, candidates);
}

void forget_project(const DataFolder& folder, Store& store, const Project& project) {
  const auto id = project.id;
  std::vector<Task> tasks;
  for (const auto& [task_id, task] : store.tasks()) {
    if (task.project_id == id) tasks.push_back(task);
  }
  store.remove(project);
  if (!store.commit()) return;
  delete_files_of(folder, store, tasks);
  fs::remove_all(folder.project_folder(id));
  fs::remove(folder.key_file(id));
  fs::remove(folder.replaced_keys_file(id));
}

}  // namespace pulsegrid::client
