#include "server-stub/views/task_export.hpp"

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/search/task_folder.hpp"
#include "common/text.hpp"
#include "server-stub/store/names.hpp"
#include "server-stub/store/work_files.hpp"

namespace pulsegrid::server::views {
namespace {

struct ExportedTask {
  Id id = 0;
  Id work_unit_id = 0;
  TaskRecord record;
};

ExportedTask find_exported_task(Project& project, std::string_view name) {
  const auto parsed = parse_task_name(name);
  if (!parsed) throw Error(ExitCode::usage, "{} is not the name of a task, such as wu7_0", printable(name));
  ExportedTask task{.work_unit_id = parsed->work_unit_id};
  auto& record = task.record;
  if (!project.database
           .query(R"(SELECT id, name, state, problem, device_name, driver_version FROM tasks
                     WHERE work_unit_id = ? AND number = ?)",
                  parsed->work_unit_id, parsed->number)
           .next(task.id, record.task, record.state, record.problem, record.device, record.driver_version)) {
    throw Error(ExitCode::bad_input, "{}: there is no task {}", project.folder.string(), name);
  }
  return task;
}

/// A whole series' accepted result is kept as the series' own, and a slice's as its task's upload.
std::string accepted_result(Database& database, Id work_unit_id, std::size_t position) {
  return database.value<std::string>(R"(
      SELECT iif(slices = 1, (SELECT contents FROM results WHERE series_id = s.id),
                 (SELECT contents FROM outputs WHERE task_id = accepted_task_id AND position = ?2))
      FROM work_units w JOIN series s ON s.id = first_series_id + ?2 WHERE w.id = ?1 AND state = 'done')",
                                     work_unit_id, position);
}

void write_unless_empty(const std::filesystem::path& path, const std::string& contents) {
  if (contents.empty()) return;
  make_folders(path.parent_path());
  write_file_atomically(path, contents);
}

void copy_input(const std::filesystem::path& source, const std::filesystem::path& target) {
  std::error_code error;
  std::filesystem::copy_file(source, target, error);
  if (error) {
    throw Error(ExitCode::cannot_write, "{}: cannot copy {}: {}", target.string(), source.string(),
                error.message());
  }
}

}  // namespace

void export_task(Project& project, std::string_view task_name, const std::filesystem::path& folder) {
  auto& database = project.database;
  const auto snapshot = database.begin_reading();
  auto [id, work_unit_id, record] = find_exported_task(project, task_name);
  make_folders(folder);
  if (!std::filesystem::is_empty(folder)) {
    throw Error(ExitCode::cannot_write, "{}: it is not empty; name a new folder", folder.string());
  }

  const WorkFiles work = load_work_files(database, work_unit_id);
  for (const auto& input : work.inputs)
    copy_input(project.input_path(input.file.name), folder / input.open_name);
  for (std::size_t position = 0; position < work.outputs.size(); ++position) {
    write_unless_empty(folder / task_folder::uploaded / work.outputs[position],
                       database.value<std::string>(
                           "SELECT contents FROM outputs WHERE task_id = ? AND position = ?", id, position));
    write_unless_empty(folder / task_folder::accepted / work.outputs[position],
                       accepted_result(database, work_unit_id, position));
  }
  write_unless_empty(folder / task_folder::log,
                     database.value<std::string>("SELECT log FROM failures WHERE task_id = ?", id));
  record.command_line = work.command_line;
  // Last, so that only a complete folder has it.
  write_task_record(folder, record);
}

}  // namespace pulsegrid::server::views
