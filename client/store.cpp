#include "client/store.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/Savepoint.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <type_traits>

#include "client/schema.hpp"
#include "common/error.hpp"
#include "common/sqlite/database.hpp"

namespace pulsegrid::client {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TaskFile, name, open_name, url, bytes, md5, max_bytes, upload_token,
                                   is_uploaded)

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
  visit("next_contact_unix_s", project.contact.until_unix_s);
  visit("next_work_unix_s", project.work.until_unix_s);
  visit("message", project.message);
  visit("tasks_succeeded", project.tasks_succeeded);
  visit("tasks_failed", project.tasks_failed);
  visit("last_failure", project.last_failure);
}

void for_each_column(RecordOf<Task> auto& task, const auto& visit) {
  visit("project_id", task.project_id);
  visit("name", task.name);
  visit("work_unit_name", task.work_unit_name);
  visit("gpu_type", task.gpu_type);
  visit("deadline_unix_s", task.deadline_unix_s);
  visit("arguments", task.arguments);
  visit("inputs", task.inputs);
  visit("outputs", task.outputs);
  visit("state", task.state);
  visit("next_try_unix_s", task.retry.until_unix_s);
  visit("note", task.note);
  visit("is_withdrawn", task.is_withdrawn);
  visit("fraction_done", task.progress.fraction_done);
  visit("cpu_time_s", task.progress.cpu_time_s);
  visit("checkpoint_cpu_time_s", task.progress.checkpoint_cpu_time_s);
  visit("elapsed_time_s", task.elapsed_time_s);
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
    return nlohmann::json(value).dump();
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
    records[record.id] = record;
  }
  return records;
}

/// Inserts a record whose id is 0, and updates any other.
template <typename Record>
void write(SQLite::Database& database, std::string_view table, const Record& record) {
  std::string names;
  std::string marks;
  for_each_column(record, [&](const char* name, const auto& /*value*/) {
    names += fmt::format("{}{}", names.empty() ? "" : ", ", name);
    marks += marks.empty() ? "?" : ", ?";
  });
  SQLite::Statement statement(
      database, record.id == 0
                    ? fmt::format("INSERT INTO {} ({}) VALUES ({})", table, names, marks)
                    : fmt::format("UPDATE {} SET ({}) = ({}) WHERE id = {}", table, names, marks, record.id));
  int index = 0;
  for_each_column(record,
                  [&](const char* /*name*/, const auto& value) { statement.bind(++index, to_sql(value)); });
  statement.exec();
}

}  // namespace

Store::Store(const std::filesystem::path& path)
    : database_(std::make_unique<SQLite::Database>(open_database(path, migrations))) {
  atomically([this] {
    projects_ = read_all<Project>(*database_, "project");
    tasks_ = read_all<Task>(*database_, "task");
  });
}

Store::~Store() = default;

Project& Store::add(Project project) {
  save(project);
  project.id = database_->getLastInsertRowid();
  return projects_[project.id] = project;
}

Task& Store::add(Task task) {
  save(task);
  task.id = database_->getLastInsertRowid();
  return tasks_[task.id] = task;
}

void Store::save(const Project& project) { write(*database_, "project", project); }

void Store::save(const Task& task) { write(*database_, "task", task); }

void Store::remove(const Task& task) {
  const auto id = task.id;
  database_->exec(fmt::format("DELETE FROM task WHERE id = {}", id));
  tasks_.erase(id);
}

void Store::atomically(const std::function<void()>& changes) {
  SQLite::Savepoint savepoint(*database_, "changes");
  changes();
  savepoint.release();
}

}  // namespace pulsegrid::client
