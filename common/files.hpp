#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace pulsegrid {

/// Owns a file descriptor; a negative one is empty.
class FileDescriptor {
 public:
  explicit FileDescriptor(int descriptor = -1) : descriptor_(descriptor) {}
  FileDescriptor(FileDescriptor&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  FileDescriptor& operator=(FileDescriptor other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~FileDescriptor();

  [[nodiscard]] int get() const { return descriptor_; }
  explicit operator bool() const { return descriptor_ >= 0; }

 private:
  int descriptor_;
};

/// Reads a whole file. One that cannot be read, or is longer than `max_bytes`, is bad input.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// Writes all of `bytes`; returns false, with errno set, if that fails.
[[nodiscard]] bool write_all(int descriptor, std::string_view bytes);

/// Replaces a file durably: after a crash or a power cut it holds either its old or its new contents.
/// `mode` is reduced by the umask.
void write_file_atomically(const std::filesystem::path& path, std::string_view contents, int mode = 0666);

/// For a file that need not survive a power cut, or is synced together with others.
void write_file_unsynced(const std::filesystem::path& path, std::string_view contents, int mode = 0666);

/// Creates a folder and its parents, or throws an error that names it.
void make_folders(const std::filesystem::path& folder);

/// A new folder that only its owner can enter, removed with this object.
class TemporaryFolder {
 public:
  /// Its path is `prefix` and six random characters.
  explicit TemporaryFolder(const std::filesystem::path& prefix);
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  /// It is absolute.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Lets it outlast this object.
  void keep() { is_kept_ = true; }

 private:
  std::filesystem::path path_;
  bool is_kept_ = false;
};

}  // namespace pulsegrid
