#pragma once

#include "common/files.hpp"
#include "common/folder_lock.hpp"

namespace pulsegrid::server {

/// A submission's temporary folder, within a project's. One that an interrupted submission leaves is removed
/// by the next that runs alone.
class Workspace {
 public:
  explicit Workspace(const std::filesystem::path& project_folder);

  [[nodiscard]] const std::filesystem::path& path() const { return folder_.path(); }

 private:
  FolderLock in_use_;
  TemporaryFolder folder_;
};

}  // namespace pulsegrid::server
