#include "server-stub/submission/workspace.hpp"

#include "common/system_state.hpp"

namespace pulsegrid::server {
namespace {

constexpr const char* workspaces_name = ".submitting";

FolderLock sweep_and_share(const std::filesystem::path& workspaces) {
  make_folders(workspaces);
  FolderLock lock(workspaces);
  if (lock.try_lock()) {
    std::error_code another_users;
    for (const auto& left : entries_of(workspaces)) std::filesystem::remove_all(left, another_users);
  }
  lock.lock_shared();
  return lock;
}

}  // namespace

Workspace::Workspace(const std::filesystem::path& project_folder)
    : in_use_(sweep_and_share(project_folder / workspaces_name)),
      folder_(project_folder / workspaces_name / "inputs-") {}

}  // namespace pulsegrid::server
