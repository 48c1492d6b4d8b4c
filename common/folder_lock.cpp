#include "common/folder_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "common/error.hpp"

namespace pulsegrid {

FolderLock::FolderLock(std::filesystem::path folder)
    : folder_(std::move(folder)), descriptor_(::open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (!descriptor_) throw errno_error(ExitCode::cannot_write, folder_.string(), "cannot open");
}

void FolderLock::lock() { wait_for(LOCK_EX); }

bool FolderLock::try_lock() { return ::flock(descriptor(), LOCK_EX | LOCK_NB) == 0; }

void FolderLock::lock_shared() { wait_for(LOCK_SH); }

void FolderLock::unlock() { ::flock(descriptor(), LOCK_UN); }

void FolderLock::wait_for(int operation) {
  if (TEMP_FAILURE_RETRY(::flock(descriptor(), operation)) != 0)
    throw errno_error(ExitCode::cannot_write, folder_.string(), "cannot lock");
}

}  // namespace pulsegrid
