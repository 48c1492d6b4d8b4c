#include "server-stub/submission/workspace.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "common/error.hpp"
#include "common/system_state.hpp"

namespace pulsegrid::server {
namespace {

constexpr const char* workspaces_name = ".submitting";

FileDescriptor sweep_and_share(const std::filesystem::path& workspaces) {
  make_folders(workspaces);
  FileDescriptor lock(::open(workspaces.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (lock && ::flock(lock.get(), LOCK_EX | LOCK_NB) == 0) {
    std::error_code another_users;
    for (const auto& left : entries_of(workspaces)) std::filesystem::remove_all(left, another_users);
  }
  if (!lock || TEMP_FAILURE_RETRY(::flock(lock.get(), LOCK_SH)) != 0)
    throw errno_error(ExitCode::cannot_write, workspaces.string(), "cannot lock");
  return lock;
}

}  // namespace

Workspace::Workspace(const std::filesystem::path& project_folder)
    : in_use_(sweep_and_share(project_folder / workspaces_name)),
      folder_(project_folder / workspaces_name / "inputs-") {}

}  // namespace pulsegrid::server
