#include "client/running/mapped_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include "common/error.hpp"
#include "common/files.hpp"

namespace pulsegrid::client {

MappedFile::MappedFile(const std::filesystem::path& path) {
  const FileDescriptor file(::open(path.c_str(), O_RDWR | O_CLOEXEC));
  if (!file) throw errno_error(ExitCode::failure, path.string(), "cannot open");
  const auto size = std::filesystem::file_size(path);
  if (size == 0) return;
  void* const address = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  if (address == MAP_FAILED) throw errno_error(ExitCode::failure, path.string(), "cannot map");
  bytes_ = {static_cast<char*>(address), size};
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) ::munmap(bytes_.data(), bytes_.size());
}

}  // namespace pulsegrid::client
