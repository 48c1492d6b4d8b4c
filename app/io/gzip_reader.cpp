#include "app/io/gzip_reader.hpp"

#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "common/error.hpp"

namespace pulsegrid {

GzipReader::GzipReader(const std::filesystem::path& path)
    : path_(path), file_(gzopen(path.c_str(), "rbe"), gzclose) {
  if (!file_) throw Error(ExitCode::bad_input, "cannot open: {}", std::generic_category().message(errno));
  gzbuffer(file_.get(), 1 << 16);
}

std::string GzipReader::read(std::size_t most) {
  // Memory is touched only as bytes arrive, since a header may promise far more than its file holds.
  constexpr std::size_t piece_bytes = 1 << 17;
  std::string bytes;
  bytes.reserve(most);
  for (std::size_t filled = 0; filled == bytes.size() && filled < most;) {
    const std::size_t wanted = std::min(piece_bytes, most - filled);
    bytes.resize(filled + wanted);
    const int count = gzread(file_.get(), &bytes[filled], static_cast<unsigned>(wanted));
    bytes.resize(filled + static_cast<std::size_t>(std::max(count, 0)));
    filled += wanted;
  }
  int status = Z_OK;
  std::string_view cause = gzerror(file_.get(), &status);
  if (status == Z_BUF_ERROR) throw Error(ExitCode::bad_input, "truncated: its gzip stream ends early");
  if (status != Z_OK) {
    if (const auto name = path_.string() + ": "; cause.starts_with(name)) cause.remove_prefix(name.size());
    throw Error(ExitCode::bad_input, "{}{}", cause, status == Z_ERRNO ? "" : " in its gzip stream");
  }
  return bytes;
}

void GzipReader::seek(std::size_t offset) {
  if (gzseek(file_.get(), static_cast<z_off_t>(offset), SEEK_SET) < 0) {
    throw Error(ExitCode::bad_input, "cannot be read twice; give a file, not a pipe");
  }
}

bool GzipReader::compressed() const { return gzdirect(file_.get()) == 0; }

std::uint64_t GzipReader::length(std::uint64_t most) {
  seek(0);
  if (!compressed() && std::filesystem::is_regular_file(path_)) return std::filesystem::file_size(path_);
  std::uint64_t total = 0;
  for (std::size_t count = 1; count > 0 && total <= most; total += count) count = read(1 << 20).size();
  return total;
}

}  // namespace pulsegrid
