#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>

#include "client/project.hpp"
#include "client/task.hpp"

namespace SQLite {
class Database;
}

namespace pulsegrid::client {

/// Projects and tasks by id, in memory and in SQLite. Change one in place, then save it.
class Store {
 public:
  explicit Store(const std::filesystem::path& path);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  std::map<std::int64_t, Project>& projects() { return projects_; }
  std::map<std::int64_t, Task>& tasks() { return tasks_; }

  /// Both assign the id, which is never used again.
  Project& add(Project project);
  Task& add(Task task);

  void save(const Project& project);
  void save(const Task& task);
  void remove(const Task& task);

  /// A crash leaves all of `changes` or none. Calls may nest.
  void atomically(const std::function<void()>& changes);

 private:
  std::unique_ptr<SQLite::Database> database_;
  std::map<std::int64_t, Project> projects_;
  std::map<std::int64_t, Task> tasks_;
};

}  // namespace pulsegrid::client
