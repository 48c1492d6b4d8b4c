#include "client/transfers/download.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <memory>

#include "client/running/mapped_file.hpp"
#include "client/store/data_folder.hpp"
#include "common/error.hpp"
#include "common/files.hpp"
#include "common/hash.hpp"

namespace pulsegrid::client {
namespace {

namespace fs = std::filesystem;

/// A file on its way, under a temporary name.
class PartialFile {
 public:
  PartialFile(const fs::path& path, std::uint64_t whole_bytes)
      : path_(path), temporary_(DataFolder::partial(path)) {
    std::error_code reported_below;
    fs::create_directories(path.parent_path(), reported_below);
    file_ = FileDescriptor(::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    if (!file_) note_write_problem();
    // No server answers a range that starts at the end.
    if (file_ && whole_bytes > 0)
      first_byte_ = std::min<std::uint64_t>(fs::file_size(temporary_), whole_bytes - 1);
  }

  [[nodiscard]] std::uint64_t first_byte() const { return first_byte_; }

  bool write(std::uint64_t offset, std::string_view bytes) {
    if (!write_problem_.empty()) return false;
    if (::lseek(file_.get(), static_cast<off_t>(offset), SEEK_SET) < 0 || !write_all(file_.get(), bytes)) {
      note_write_problem();
    }
    return write_problem_.empty();
  }

  HttpReply conclude(HttpReply reply, const TaskFile& expected) {
    if (!write_problem_.empty()) return {.problem = write_problem_};
    if (!fs::exists(temporary_)) return {.problem = "its beginning was deleted meanwhile"};
    if (reply.problem.empty()) {
      reply.problem = mismatch(expected);
      reply.is_permanent = !reply.problem.empty();
    }
    if (reply.is_permanent) {
      ::unlink(temporary_.c_str());
      reply.is_permanent = first_byte_ == 0;  // The fault may lie in the part that we kept.
    }
    if (!reply.problem.empty()) return reply;
    if (::fsync(file_.get()) != 0 || ::rename(temporary_.c_str(), path_.c_str()) != 0) note_write_problem();
    return {.problem = write_problem_};
  }

 private:
  void note_write_problem() {
    write_problem_ = errno_error(ExitCode::cannot_write, path_.string(), "cannot write").what();
  }

  [[nodiscard]] std::string mismatch(const TaskFile& expected) const {
    const MappedFile contents(temporary_);
    const std::string_view bytes(contents.bytes().data(), contents.bytes().size());
    if (bytes.size() != expected.bytes)
      return fmt::format("it has {} bytes, not {}", bytes.size(), expected.bytes);
    const auto md5 = md5_hex(bytes);
    return md5 == expected.md5 ? "" : fmt::format("its MD5 is {}, not {}", md5, expected.md5);
  }

  fs::path path_;
  fs::path temporary_;
  FileDescriptor file_;
  std::uint64_t first_byte_ = 0;
  std::string write_problem_;
};

}  // namespace

void start_download(Transport& transport, const TaskFile& file, const fs::path& path,
                    Transport::Handler on_end) {
  const auto partial = std::make_shared<PartialFile>(path, file.bytes);
  transport.start({.url = file.url,
                   .min_reply_bytes = file.bytes,
                   .max_reply_bytes = file.bytes,
                   .first_byte = partial->first_byte(),
                   .sink = [partial](std::uint64_t offset,
                                     std::string_view bytes) { return partial->write(offset, bytes); }},
                  [partial, file, on_end = std::move(on_end)](const HttpReply& reply) {
                    on_end(partial->conclude(reply, file));
                  });
}

}  // namespace pulsegrid::client
