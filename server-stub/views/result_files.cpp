#include "server-stub/views/result_files.hpp"

#include <dirent.h>
#include <unistd.h>

#include <cstdlib>
#include <memory>
#include <span>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/folder_lock.hpp"
#include "common/text.hpp"

namespace pulsegrid::server::views {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view result_suffix = ".cand";

/// In order. With a million files, std::filesystem would take longer to split their paths than to list them.
std::vector<Id> list_written(const fs::path& folder) {
  const auto close = [](DIR* opened) { ::closedir(opened); };
  const std::unique_ptr<DIR, decltype(close)> listing(::opendir(folder.c_str()));
  if (!listing) throw errno_error(ExitCode::cannot_write, folder.string(), "cannot open");
  std::vector<Id> ids;
  while (const dirent* entry = ::readdir(listing.get())) {
    if (std::string_view(entry->d_name).ends_with(result_suffix))
      ids.push_back(std::strtoll(entry->d_name, nullptr, 10));
  }
  std::ranges::sort(ids);
  return ids;
}

/// A sync for each file would take hours for a survey, so the files are written aside and synced together.
void write_together(Database& database, std::span<const Id> series, const fs::path& folder, int descriptor) {
  const auto staging = folder / ".unfinished";
  make_folders(staging);
  std::vector<std::string> names;
  for (const Id id : series) {
    std::string label;
    std::string contents;
    database.query("SELECT label, contents FROM results JOIN series ON id = series_id WHERE id = ?", id)
        .next(label, contents);
    write_file_unsynced(staging / names.emplace_back(result_file_name(id, label)), contents);
  }
  if (::syncfs(descriptor) != 0) throw errno_error(ExitCode::cannot_write, folder.string(), "cannot sync");
  for (const auto& name : names) fs::rename(staging / name, folder / name);
  fs::remove_all(staging);
}

}  // namespace

fs::path result_folder(const fs::path& project_folder, Id batch_id) {
  return project_folder / "results" / fmt::format("batch{}", batch_id);
}

std::string result_file_name(Id series_id, std::string_view label) {
  constexpr std::size_t max_label_bytes = 200;
  return fmt::format("{}_{}{}", series_id,
                     printable(fs::path(label).filename().string()).substr(0, max_label_bytes),
                     result_suffix);
}

void write_result_files(Project& project, Id batch_id) {
  auto finished = project.database.column<Id>("SELECT series_id FROM results WHERE batch_id = ?", batch_id);
  if (finished.empty()) return;
  std::ranges::sort(finished);

  const auto folder = result_folder(project.folder, batch_id);
  make_folders(folder);
  FolderLock turn(folder);
  turn.lock();
  std::vector<Id> missing;
  std::ranges::set_difference(finished, list_written(folder), std::back_inserter(missing));

  constexpr std::size_t files_per_sync = 10'000;
  for (std::size_t first = 0; first < missing.size(); first += files_per_sync) {
    write_together(project.database,
                   std::span(missing).subspan(first, std::min(files_per_sync, missing.size() - first)),
                   folder, turn.descriptor());
  }
}

}  // namespace pulsegrid::server::views
