#include "server-stub/store/backup.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/random.hpp"

namespace pulsegrid::server {
namespace {

void copy_project(Project& project, const std::filesystem::path& folder) {
  make_folders(folder);
  project.database.run("VACUUM INTO ?", create_database_file(folder).string());
  // A file is stored before the database names it and never changes, so a later copy has all that is needed.
  for (const char* name : {"inputs", "apps"}) {
    if (!std::filesystem::exists(project.folder / name)) continue;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(project.folder / name)) {
      const bool is_being_written = entry.path().filename().string().starts_with('.');
      if (is_being_written || !entry.is_regular_file()) continue;
      const auto copy = folder / entry.path().lexically_relative(project.folder);
      make_folders(copy.parent_path());
      std::filesystem::copy_file(entry.path(), copy);
    }
  }
}

void sync_disk_of(const std::filesystem::path& folder) {
  const FileDescriptor opened(::open(folder.c_str(), O_RDONLY | O_CLOEXEC));
  if (::syncfs(opened.get()) != 0) throw errno_error(ExitCode::cannot_write, folder.string(), "cannot sync");
}

}  // namespace

void back_up(Project& project, const std::filesystem::path& target) {
  const auto whole = (std::filesystem::absolute(target) / "").lexically_normal().parent_path();
  if (std::filesystem::exists(whole)) {
    throw Error(ExitCode::usage, "{}: it exists already; name a new folder for each backup", target.string());
  }
  if (!std::filesystem::relative(whole, project.folder).string().starts_with("..")) {
    throw Error(ExitCode::usage, "{}: a backup must lie outside the project's folder", target.string());
  }
  const std::filesystem::path partial = whole.string() + ".part-" + random_hex(4);
  try {
    copy_project(project, partial);
    sync_disk_of(partial);
    std::filesystem::rename(partial, whole);
  } catch (const std::exception& error) {
    std::error_code ignored;
    std::filesystem::remove_all(partial, ignored);
    throw Error(ExitCode::cannot_write, "{}: no backup was made: {}", target.string(), error.what());
  }
  sync_disk_of(whole);
}

}  // namespace pulsegrid::server
