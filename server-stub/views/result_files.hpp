#pragma once

// The copies of finished series' results, as BRP4's files, in the project's folder.

#include "server-stub/store/project.hpp"

namespace pulsegrid::server::views {

std::filesystem::path result_folder(const std::filesystem::path& project_folder, Id batch_id);

/// "12_beam.bin4.cand". The id keeps apart the series that share a label.
std::string result_file_name(Id series_id, std::string_view label);

/// Writes the files that are missing. One that exists is complete, even after a power cut.
void write_result_files(Project& project, Id batch_id);

}  // namespace pulsegrid::server::views
