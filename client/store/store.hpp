#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <set>

#include "client/store/project.hpp"
#include "client/store/task.hpp"

namespace SQLite {
class Database;
}

namespace pulsegrid::client {

/// Projects and tasks by id, in memory and in SQLite. Change one in place, save it, and commit before acting
/// on the change.
class Store {
 public:
  explicit Store(const std::filesystem::path& path);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  std::map<std::int64_t, Project>& projects() { return projects_; }
  std::map<std::int64_t, Task>& tasks() { return tasks_; }
  /// Measured operations a second, by Processor::speed_key.
  [[nodiscard]] const std::map<std::string, double>& speeds() const { return speeds_; }
  /// Null if there is none.
  Project* find_project(const std::string& url);

  /// Both assign the id, which is never used again.
  Project& add(Project project);
  Task& add(Task task);

  void save(const Project& project) { changed_projects_.insert(project.id); }
  void save(const Task& task) { changed_tasks_.insert(task.id); }
  void save_speed(const std::string& key, double flops);
  void remove(const Task& task);
  /// Its tasks go with it.
  void remove(const Project& project);

  /// Writes all that was saved, durably, or none of it. After a failure, as on a full disk, the changes wait
  /// for the next call and `problem` says why.
  bool commit();
  /// Throws if that fails.
  void require_commit();
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  std::unique_ptr<SQLite::Database> database_;
  std::map<std::int64_t, Project> projects_;
  std::map<std::int64_t, Task> tasks_;
  std::map<std::string, double> speeds_;
  std::set<std::int64_t> changed_projects_;
  std::set<std::int64_t> changed_tasks_;
  std::set<std::string> changed_speeds_;
  std::int64_t last_project_id_ = 0;
  std::int64_t last_task_id_ = 0;
  std::string problem_;
};

}  // namespace pulsegrid::client
