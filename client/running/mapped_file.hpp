#pragma once

#include <filesystem>
#include <span>

namespace pulsegrid::client {

/// A whole file, mapped so that other processes see what we write, and we what they do.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  [[nodiscard]] std::span<char> bytes() const { return bytes_; }

 private:
  std::span<char> bytes_;
};

}  // namespace pulsegrid::client
