#include "server-stub/store/names.hpp"

#include <fmt/core.h>

#include "common/text.hpp"

namespace pulsegrid::server {

std::string work_unit_name(Id work_unit_id) { return fmt::format("wu{}", work_unit_id); }

std::string TaskName::text() const { return fmt::format("wu{}_{}", work_unit_id, number); }

std::string OutputName::text() const { return fmt::format("{}_{}", task.text(), position); }

std::optional<TaskName> parse_task_name(std::string_view text) {
  const auto mark = text.find('_');
  if (!text.starts_with("wu") || mark == std::string_view::npos) return std::nullopt;
  const TaskName name{parse_whole_number<Id>(text.substr(2, mark - 2)).value_or(0),
                      parse_whole_number<int>(text.substr(mark + 1)).value_or(0)};
  return name.text() == text ? std::optional(name) : std::nullopt;
}

std::optional<OutputName> parse_output_name(std::string_view text) {
  const auto mark = text.rfind('_');
  const auto task = parse_task_name(text.substr(0, mark));
  if (!task) return std::nullopt;
  const OutputName name{*task, parse_whole_number<std::uint16_t>(text.substr(mark + 1)).value_or(0)};
  return name.text() == text ? std::optional(name) : std::nullopt;
}

}  // namespace pulsegrid::server
