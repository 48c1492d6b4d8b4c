#include "server-stub/store/input_store.hpp"

#include <fmt/core.h>

#include "common/files.hpp"
#include "common/hash.hpp"

namespace pulsegrid::server {
namespace {

constexpr std::size_t max_input_bytes = std::size_t{2} << 30;
constexpr std::string_view gzip_magic = "\x1f\x8b";

}  // namespace

InputFile store_input(const Project& project, const std::filesystem::path& source, std::string_view type) {
  return store_contents(project, read_file(source, max_input_bytes), type);
}

InputFile store_contents(const Project& project, std::string_view contents, std::string_view type) {
  const auto name =
      fmt::format("{:.32}{}{}", sha256_hex(contents), type, contents.starts_with(gzip_magic) ? ".gz" : "");
  const auto path = project.input_path(name);
  if (std::error_code absent; std::filesystem::file_size(path, absent) != contents.size()) {
    make_folders(path.parent_path());
    write_file_atomically(path, contents);
  }
  return {name, contents.size(), md5_hex(contents)};
}

Id register_input(Database& database, const InputFile& file) {
  database.run("INSERT OR IGNORE INTO files (name, bytes, md5) VALUES (?, ?, ?)", file.name, file.bytes,
               file.md5);
  return database.value<Id>("SELECT id FROM files WHERE name = ?", file.name);
}

}  // namespace pulsegrid::server
