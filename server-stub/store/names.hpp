#pragma once

// Work unit 7 is "wu7". Its first task is "wu7_0", whose result for its third series is the file "wu7_0_2".

#include <optional>
#include <string>
#include <string_view>

#include "server-stub/store/database.hpp"

namespace pulsegrid::server {

struct TaskName {
  Id work_unit_id = 0;
  int number = 0;

  [[nodiscard]] std::string text() const;
};

struct OutputName {
  TaskName task;
  int position = 0;

  [[nodiscard]] std::string text() const;
};

std::string work_unit_name(Id work_unit_id);

/// Both accept only what text() gives.
std::optional<TaskName> parse_task_name(std::string_view text);
std::optional<OutputName> parse_output_name(std::string_view text);

}  // namespace pulsegrid::server
