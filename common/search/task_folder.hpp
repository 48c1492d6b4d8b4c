#pragma once

// A task as `pulsegrid-server export` writes it and `pulsegrid replay` reads it: a folder with the inputs
// under the names that the command line gives them, and task.json.

#include <filesystem>
#include <string>

namespace pulsegrid {

/// What else the folder may hold. Results have the names that the command line gives them.
namespace task_folder {
inline constexpr const char* uploaded = "uploaded";  ///< The task's own results.
inline constexpr const char* accepted = "accepted";  ///< Those that its work unit ended with.
inline constexpr const char* log = "log.txt";
}  // namespace task_folder

struct TaskRecord {
  std::string task;
  std::string state;
  std::string problem;
  std::string device;
  std::string driver_version;
  std::string command_line;  ///< The app's flags, parted by blanks.
};

void write_task_record(const std::filesystem::path& folder, const TaskRecord& record);

TaskRecord read_task_record(const std::filesystem::path& folder);

}  // namespace pulsegrid
