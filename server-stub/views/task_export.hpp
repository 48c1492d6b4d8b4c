#pragma once

#include "server-stub/store/project.hpp"

namespace pulsegrid::server::views {

/// Writes all that `pulsegrid replay` needs into a new or empty folder; see common/search/task_folder.hpp.
void export_task(Project& project, std::string_view task_name, const std::filesystem::path& folder);

}  // namespace pulsegrid::server::views
