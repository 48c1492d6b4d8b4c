#include "client/download.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <memory>

#include "client/mapped_file.hpp"
#include "common/error.hpp"
#include "common/files.hpp"
#include "common/hash.hpp"

namespace pulsegrid::client {
namespace {

namespace fs = std::filesystem;

/// A file on its way, under a temporary name that goes with this object.
class PartialFile {
 public:
  explicit PartialFile(const fs::path& path)
      : path_(path),
        temporary_(path.parent_path() / ("partial_" + path.filename().string())),
        file_(::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600)) {
    if (!file_) note_write_problem();
  }
  PartialFile(const PartialFile&) = delete;
  PartialFile& operator=(const PartialFile&) = delete;
  ~PartialFile() { ::unlink(temporary_.c_str()); }

  bool append(std::string_view bytes) {
    if (write_problem_.empty() && !write_all(file_.get(), bytes)) note_write_problem();
    return write_problem_.empty();
  }

  HttpReply conclude(const HttpReply& reply, const TaskFile& expected) {
    if (!write_problem_.empty()) return {.problem = write_problem_};
    if (!reply.problem.empty()) return reply;
    if (auto problem = mismatch(expected); !problem.empty())
      return {.problem = std::move(problem), .is_permanent = true};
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
  std::string write_problem_;
};

}  // namespace

void start_download(Transport& transport, const TaskFile& file, const fs::path& path,
                    Transport::Handler on_end) {
  const auto partial = std::make_shared<PartialFile>(path);
  transport.start({.url = file.url,
                   .max_reply_bytes = file.bytes,
                   .sink = [partial](std::string_view bytes) { return partial->append(bytes); }},
                  [partial, file, on_end = std::move(on_end)](const HttpReply& reply) {
                    on_end(partial->conclude(reply, file));
                  });
}

}  // namespace pulsegrid::client
