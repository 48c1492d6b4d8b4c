#pragma once

#include "server-stub/store/input_store.hpp"

namespace pulsegrid::server {

struct WorkInput {
  InputFile file;
  std::string open_name;  ///< What the command line calls it.
};

/// All that the app needs to search a work unit.
struct WorkFiles {
  std::vector<WorkInput> inputs;
  std::vector<std::string> outputs;  ///< Their open names, one for each series.
  std::string command_line;
};

WorkFiles load_work_files(Database& database, Id work_unit_id);

}  // namespace pulsegrid::server
