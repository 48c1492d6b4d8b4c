#include "client/cleanup.hpp"

#include <set>

namespace pulsegrid::client {
namespace {

namespace fs = std::filesystem;

void collect_paths(const DataFolder& folder, const Task& task, std::set<fs::path>& paths) {
  paths.insert(folder.slot(task));
  for (const auto& file : task.inputs) paths.insert(folder.input(task, file));
  for (const auto& file : task.outputs) paths.insert(folder.output(task, file));
}

void delete_unowned(Context& context, const std::set<fs::path>& candidates) {
  std::set<fs::path> owned;
  for (const auto& [id, task] : context.store.tasks()) collect_paths(context.folder, task, owned);
  for (const auto& path : candidates) {
    if (!owned.contains(path)) fs::remove_all(path);
  }
}

}  // namespace

void delete_files_of(Context& context, const std::vector<Task>& forgotten) {
  std::set<fs::path> candidates;
  for (const auto& task : forgotten) collect_paths(context.folder, task, candidates);
  delete_unowned(context, candidates);
}

void delete_leftovers(Context& context) {
  std::set<fs::path> candidates;
  const auto add_contents = [&](const fs::path& folder) {
    fs::create_directories(folder);
    candidates.insert(fs::directory_iterator(folder), fs::directory_iterator());
  };
  add_contents(context.folder.slots());
  for (const auto& [id, project] : context.store.projects()) add_contents(context.folder.project_folder(id));
  delete_unowned(context, candidates);
}

}  // namespace pulsegrid::client
