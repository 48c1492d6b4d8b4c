#include "client/store/store.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <type_traits>

#include "client/store/schema.hpp"
#include "common/error.hpp"
#include "common/json_text.hpp"
#include "common/sqlite/database.hpp"

namespace pulsegrid {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ResultRow, frequency_hz, period_s, radius_lt_s, phase_rad, sigma, score,
                                   harmonics)
}

namespace pulsegrid::client {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TaskFile, name, open_name, url, bytes, md5, max_bytes, upload_token,
                                   is_uploaded)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BestCandidate, task, row)

namespace {

template <typename Record, typename Kind>
concept RecordOf = std::is_same_v<std::remove_const_t<Record>, Kind>;

// Each record's columns but its id, listed once for reading and for writing.

void for_each_column(RecordOf<Project> auto& project, const auto& visit) {
  visit("url", project.url);
  visit("scheduler_url", project.scheduler_url);
  visit("name", project.name);
  visit("host_cpid", project.host_cpid);
  visit("host_id", project.host_id);
  visit("sequence_number", project.sequence_number);
  visit("share", project.share);
  visit("usage_s", project.usage_s);
  visit("is_leaving", project.is_leaving);
  visit("quiet_until_unix_s", project.quiet_until_unix_s);
  visit("message", project.message);
  visit("tasks_succeeded", project.tasks_succeeded);
  visit("tasks_failed", project.tasks_failed);
  visit("compute_time_s", project.compute_time_s);
  visit("recent_failures", project.recent_failures);
  visit("best", project.best);
}

void for_each_column(RecordOf<Task> auto& task, const auto& visit) {
  visit("project_id", task.project_id);
  visit("name", task.name);
  visit("work_unit_name", task.work_unit_name);
  visit("gpu_type", task.gpu_type);
  visit("deadline_unix_s", task.deadline_unix_s);
  visit("operations", task.operations);
  visit("arguments", task.arguments);
  visit("inputs", task.inputs);
  visit("outputs", task.outputs);
  visit("state", task.state);
  visit("note", task.note);
  visit("is_withdrawn", task.is_withdrawn);
  visit("fraction_done", task.progress.fraction_done);
  visit("cpu_time_s", task.progress.cpu_time_s);
  visit("checkpoint_cpu_time_s", task.progress.checkpoint_cpu_time_s);
  visit("elapsed_time_s", task.elapsed_time_s);
  visit("active_time_s", task.active_time_s);
  visit("final_state", task.final_state);
  visit("exit_status", task.exit_status);
  visit("stderr_text", task.stderr_text);
}

template <typename Value>
auto to_sql(const Value& value) {
  if constexpr (std::is_same_v<Value, TaskState>) {
    return std::string(name_of(value));
  } else if constexpr (std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>) {
    return value;
  } else {
    return json_text(nlohmann::json(value), JsonStyle::one_line);
  }
}

template <typename Value>
Value from_sql(const SQLite::Column& column) {
  if constexpr (std::is_same_v<Value, TaskState>) {
    return static_cast<TaskState>(std::ranges::find(task_state_names, column.getString()) -
                                  task_state_names.begin());
  } else if constexpr (std::is_integral_v<Value>) {
    return static_cast<Value>(column.getInt64());
  } else if constexpr (std::is_floating_point_v<Value>) {
    return column.getDouble();
  } else if constexpr (std::is_same_v<Value, std::string>) {
    return column.getString();
  } else {
    return nlohmann::json::parse(column.getString()).get<Value>();
  }
}

template <typename Record>
std::map<std::int64_t, Record> read_all(SQLite::Database& database, std::string_view table) {
  std::map<std::int64_t, Record> records;
  SQLite::Statement rows(database, fmt::format("SELECT * FROM {}", table));
  while (rows.executeStep()) {
    Record record{.id = rows.getColumn("id").getInt64()};
    for_each_column(record, [&]<typename Value>(const char* name, Value& value) {
      value = from_sql<Value>(rows.getColumn(name));
    });
    records[record.id] = std::move(record);
  }
  return records;
}

/// Writes the records with these ids, and deletes the rows of those that are gone.
template <typename Record>
void write_changes(SQLite::Database& database, std::string_view table,
                   const std::map<std::int64_t, Record>& records, const std::set<std::int64_t>& ids) {
  std::string names = "id";
  std::string marks = "?";
  const Record any;
  for_each_column(any, [&](const char* name, const auto& /*value*/) {
    names += fmt::format(", {}", name);
    marks += ", ?";
  });
  SQLite::Statement replace(database, fmt::format("REPLACE INTO {} ({}) VALUES ({})", table, names, marks));
  for (const auto id : ids) {
    const auto record = records.find(id);
    if (record == records.end()) {
      database.exec(fmt::format("DELETE FROM {} WHERE id = {}", table, id));
      continue;
    }
    int index = 1;
    replace.bind(index, id);
    for_each_column(record->second,
                    [&](const char* /*name*/, const auto& value) { replace.bind(++index, to_sql(value)); });
    replace.exec();
    replace.reset();
  }
}

std::int64_t last_id(SQLite::Database& database, std::string_view table) {
  return database.execAndGet(fmt::format("SELECT max(seq) FROM sqlite_sequence WHERE name = '{}'", table))
      .getInt64();
}

}  // namespace

Store::Store(const std::filesystem::path& path)
    : database_(std::make_unique<SQLite::Database>(open_database(path, migrations))) {
  const SQLite::Transaction one_view(*database_);
  projects_ = read_all<Project>(*database_, "project");
  tasks_ = read_all<Task>(*database_, "task");
  last_project_id_ = last_id(*database_, "project");
  last_task_id_ = last_id(*database_, "task");
  SQLite::Statement rows(*database_, "SELECT processor, flops FROM speed");
  while (rows.executeStep()) speeds_[rows.getColumn(0).getString()] = rows.getColumn(1).getDouble();
}

Store::~Store() = default;

Project* Store::find_project(const std::string& url) {
  for (auto& [id, project] : projects_) {
    if (project.url == url) return &project;
  }
  return nullptr;
}

Project& Store::add(Project project) {
  project.id = ++last_project_id_;
  save(project);
  return projects_[project.id] = project;
}

Task& Store::add(Task task) {
  task.id = ++last_task_id_;
  save(task);
  return tasks_[task.id] = task;
}

void Store::save_speed(const std::string& key, double flops) {
  speeds_[key] = flops;
  changed_speeds_.insert(key);
}

void Store::remove(const Task& task) {
  save(task);
  tasks_.erase(tasks_.find(task.id));
}

void Store::remove(const Project& project) {
  for (auto entry = tasks_.begin(); entry != tasks_.end();) {
    const Task& task = entry++->second;
    if (task.project_id == project.id) remove(task);
  }
  save(project);
  projects_.erase(projects_.find(project.id));
}

bool Store::commit() {
  if (changed_projects_.empty() && changed_tasks_.empty() && changed_speeds_.empty()) return true;
  try {
    SQLite::Transaction transaction(*database_);
    write_changes(*database_, "project", projects_, changed_projects_);
    write_changes(*database_, "task", tasks_, changed_tasks_);
    for (const auto& key : changed_speeds_) {
      SQLite::Statement replace(*database_, "REPLACE INTO speed VALUES (?, ?)");
      replace.bind(1, key);
      replace.bind(2, speeds_.at(key));
      replace.exec();
    }
    transaction.commit();
  } catch (const SQLite::Exception& error) {
    problem_ = fmt::format("{}: cannot write: {}", database_->getFilename(), error.what());
    return false;
  }
  changed_projects_.clear();
  changed_tasks_.clear();
  changed_speeds_.clear();
  problem_.clear();
  return true;
}

void Store::require_commit() {
  if (!commit()) throw Error(ExitCode::cannot_write, "{}", problem_);
}

}  // namespace pulsegrid::client
