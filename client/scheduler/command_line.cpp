#include "client/scheduler/command_line.hpp"

#include <algorithm>

#include "common/app_interface/search_flags.hpp"
#include "common/error.hpp"

namespace pulsegrid::client {
namespace {

constexpr std::size_t max_command_line_bytes = 1 << 16;

void require_among(const std::string& name, const std::vector<TaskFile>& files, std::string_view role) {
  if (std::ranges::count(files, name, &TaskFile::open_name) == 0) {
    throw Error(ExitCode::bad_input, "its command line names \"{}\", which is not one of its {}", name, role);
  }
}

}  // namespace

std::vector<std::string> vetted_arguments(const std::string& command_line, const Task& task) {
  if (command_line.size() > max_command_line_bytes) {
    throw Error(ExitCode::bad_input, "its command line is longer than {} bytes", max_command_line_bytes);
  }
  const auto flags = parse_search_flags(command_line);
  for (const auto& name : flags.inputs) require_among(name, task.inputs, "inputs");
  for (const auto& name : flags.outputs) require_among(name, task.outputs, "outputs");
  require_among(flags.bank, task.inputs, "inputs");
  if (!flags.zap_list.empty()) require_among(flags.zap_list, task.inputs, "inputs");
  return to_arguments(SearchFlags{.inputs = flags.inputs,
                                  .outputs = flags.outputs,
                                  .bank = flags.bank,
                                  .zap_list = flags.zap_list,
                                  .settings = flags.settings,
                                  .exact_scores = flags.exact_scores});
}

}  // namespace pulsegrid::client
