#include "common/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>

#include "common/error.hpp"

namespace pulsegrid {
namespace {

/// Creates and locks a file. One that is there already is waited for, and removed if its writer has died.
FileDescriptor claim(const std::filesystem::path& path, int mode) {
  for (;;) {
    FileDescriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    const bool is_ours = static_cast<bool>(file);
    if (!is_ours && errno == EEXIST) {
      file = FileDescriptor(::open(path.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
      if (!file && errno == ENOENT) continue;
    }
    if (!file) return file;
    TEMP_FAILURE_RETRY(::flock(file.get(), LOCK_EX));
    struct stat opened {};
    struct stat named {};
    if (::fstat(file.get(), &opened) != 0) return FileDescriptor();
    if (::lstat(path.c_str(), &named) != 0 || named.st_ino != opened.st_ino) continue;
    if (is_ours) return file;
    if (::unlink(path.c_str()) != 0) return FileDescriptor();
  }
}

}  // namespace

FileDescriptor::~FileDescriptor() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

std::string read_file(const std::filesystem::path& path, std::size_t max_bytes) {
  const FileDescriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file || ::fstat(file.get(), &status) != 0) {
    throw errno_error(ExitCode::bad_input, path.string(), "cannot open");
  }
  const auto require_within_limit = [&](std::size_t bytes) {
    if (bytes > max_bytes) {
      throw Error(ExitCode::bad_input, "{}: longer than the limit of {} bytes", path.string(), max_bytes);
    }
  };
  require_within_limit(static_cast<std::size_t>(status.st_size));

  std::string contents;
  contents.reserve(static_cast<std::size_t>(status.st_size));
  std::array<char, 1 << 16> block;
  while (const ssize_t count = TEMP_FAILURE_RETRY(::read(file.get(), block.data(), block.size()))) {
    if (count < 0) throw errno_error(ExitCode::bad_input, path.string(), "cannot read");
    contents.append(block.data(), static_cast<std::size_t>(count));
    require_within_limit(contents.size());
  }
  return contents;
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(::write(descriptor, bytes.data(), bytes.size()));
    if (count < 0) return false;
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

void write_file_atomically(const std::filesystem::path& path, std::string_view contents, int mode) {
  // Renaming over a device or a pipe, such as /dev/stdout, would destroy it.
  if (std::error_code unknown; std::filesystem::is_other(path, unknown)) {
    const FileDescriptor stream(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
    if (stream && write_all(stream.get(), contents)) return;
    throw errno_error(ExitCode::cannot_write, path.string(), "cannot write");
  }

  // The temporary name is fixed, so that the next attempt clears away what a crash left behind.
  std::error_code unresolved;
  const auto target = std::filesystem::is_symlink(path, unresolved) ? std::filesystem::weakly_canonical(path)
                                                                    : std::filesystem::absolute(path);
  const auto temporary = target.parent_path() / ("." + target.filename().string() + ".part");
  const FileDescriptor file = claim(temporary, mode);
  if (!file || !write_all(file.get(), contents) || ::fsync(file.get()) != 0 ||
      ::rename(temporary.c_str(), target.c_str()) != 0) {
    const int cause = errno;
    if (file) ::unlink(temporary.c_str());
    errno = cause;
    throw errno_error(ExitCode::cannot_write, path.string(), "cannot write");
  }
  const FileDescriptor folder(::open(target.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder && ::fsync(folder.get()) != 0 && errno != EINVAL) {
    throw errno_error(ExitCode::cannot_write, path.string(), "cannot sync its folder");
  }
}

void write_file_unsynced(const std::filesystem::path& path, std::string_view contents, int mode) {
  const FileDescriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode));
  if (!file || !write_all(file.get(), contents)) {
    throw errno_error(ExitCode::cannot_write, path.string(), "cannot write");
  }
}

void make_folders(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw Error(ExitCode::cannot_write, "{}: cannot create: {}", folder.string(), error.message());
}

TemporaryFolder::TemporaryFolder(const std::filesystem::path& prefix) {
  auto name = std::filesystem::absolute(prefix).string() + "XXXXXX";
  if (::mkdtemp(name.data()) == nullptr) throw errno_error(ExitCode::cannot_write, name, "cannot create");
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  if (!is_kept_) std::filesystem::remove_all(path_, ignored);
}

}  // namespace pulsegrid
