#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

struct gzFile_s;

namespace pulsegrid {

/// Reads a file whether it is gzip-compressed or not. Its complaints leave the naming of the file to the
/// caller.
class GzipReader {
 public:
  explicit GzipReader(const std::filesystem::path& path);

  /// Fewer bytes than asked for mean that the file has ended.
  std::string read(std::size_t most);
  void seek(std::size_t offset);

  [[nodiscard]] bool compressed() const;

  /// The length of the contents. A compressed file is read to its end, or until it has proved longer than
  /// `most`.
  std::uint64_t length(std::uint64_t most);

 private:
  std::filesystem::path path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

}  // namespace pulsegrid
