#include "common/search/task_folder.hpp"

#include <nlohmann/json.hpp>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/json_text.hpp"

namespace pulsegrid {
namespace {

constexpr const char* task_record_name = "task.json";
constexpr int task_record_version = 1;
constexpr std::size_t max_task_record_bytes = 1 << 20;

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TaskRecord, task, state, problem, device, driver_version, command_line)

void write_task_record(const std::filesystem::path& folder, const TaskRecord& record) {
  nlohmann::json json = record;
  json["version"] = task_record_version;
  write_file_atomically(folder / task_record_name, json_text(json, JsonStyle::indented_ascii));
}

TaskRecord read_task_record(const std::filesystem::path& folder) {
  const auto path = folder / task_record_name;
  try {
    const auto json = nlohmann::json::parse(read_file(path, max_task_record_bytes));
    if (const auto version = json.at("version").get<int>(); version != task_record_version) {
      throw Error(ExitCode::bad_input, "{}: its version is {}, and this release reads {}", path.string(),
                  version, task_record_version);
    }
    return json.get<TaskRecord>();
  } catch (const nlohmann::json::exception& error) {
    throw Error(ExitCode::bad_input, "{}: not an exported task: {}", path.string(), error.what());
  }
}

}  // namespace pulsegrid
