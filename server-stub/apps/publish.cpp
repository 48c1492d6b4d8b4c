#include "server-stub/apps/publish.hpp"

#include <algorithm>

#include "common/error.hpp"
#include "common/files.hpp"
#include "common/folder_lock.hpp"
#include "common/hash.hpp"
#include "common/protocol/names.hpp"
#include "common/text.hpp"
#include "server-stub/apps/catalog.hpp"

namespace pulsegrid::server {
namespace {

namespace fs = std::filesystem;

/// Also fills `contents`, so that what is stored is what was checked.
Release check_signatures(const Bundle& bundle, std::vector<std::string>& contents) {
  const auto public_key = bundle.public_key();
  Release release{.cpu_version = {.app_name = std::string(protocol::app_name),
                                  .version_num = bundle.version_num,
                                  .platform = bundle.platform,
                                  .api_version = bundle.api_version},
                  .code_sign_key = std::string(trim(public_key)),
                  .min_glibc = bundle.min_glibc};
  for (const auto& file : bundle.files) {
    const auto& bytes = contents.emplace_back(bundle.contents(file));
    const auto signature = bundle.signature(file);
    const protocol::FileInfo info{.name = file.name,
                                  .bytes = bytes.size(),
                                  .md5 = md5_hex(bytes),
                                  .signature = std::string(trim(signature)),
                                  .executable = true};
    if (!is_signed_by(release.code_sign_key, info.md5, info.signature)) {
      throw Error(ExitCode::bad_input,
                  "{}: does not match its signature; it or the key changed after signing",
                  (bundle.folder / file.name).string());
    }
    release.files.push_back(info);
    release.cpu_version.files.push_back({.file_name = file.name, .main_program = file.is_main_program});
  }
  return release;
}

/// A client keeps the first key that it sees, and never downloads a name twice.
void require_continuity(const fs::path& files_folder, const Bundle& bundle, const Release& release) {
  for (const auto& entry : fs::directory_iterator(files_folder.parent_path())) {
    if (entry.path().extension() != ".xml") continue;
    if (read_release(entry.path()).code_sign_key != release.code_sign_key) {
      throw Error(ExitCode::bad_input,
                  "{}: signed with another key than the one that this project's clients trust",
                  bundle.folder.string());
    }
  }
  for (const auto& file : release.files) {
    const auto path = files_folder / file.name;
    if (fs::exists(path) &&
        (fs::file_size(path) != file.bytes || md5_hex(read_file(path, file.bytes)) != file.md5)) {
      throw Error(ExitCode::bad_input, "{}: a different file was published under this name",
                  (bundle.folder / file.name).string());
    }
  }
}

}  // namespace

Release publish(const fs::path& project_folder, const Bundle& bundle) {
  if (!fs::exists(project_folder / "project.db")) {
    throw Error(ExitCode::bad_input, "{}: holds no project; create one with init", project_folder.string());
  }
  if (bundle.version_num < protocol::app_version_num) {
    throw Error(ExitCode::bad_input, "{}: this server's tasks need version {} or later, not {}",
                bundle.folder.string(), protocol::app_version_num, bundle.version_num);
  }
  std::vector<std::string> contents;
  auto release = check_signatures(bundle, contents);
  const auto files_folder = app_files_folder(project_folder);
  make_folders(files_folder);
  // Two publishers could otherwise give one version number to different files.
  FolderLock turn(files_folder);
  turn.lock();
  require_continuity(files_folder, bundle, release);
  for (std::size_t i = 0; i < contents.size(); ++i) {
    write_file_atomically(files_folder / release.files[i].name, contents[i]);
  }

  const auto path = release_path(project_folder, bundle.platform);
  if (fs::exists(path)) {
    auto previous = read_release(path);
    if (previous.files == release.files) return previous;
    // Clients take new files only under a new number.
    release.cpu_version.version_num = std::max(bundle.version_num, previous.cpu_version.version_num + 1);
  }
  write_release(path, release);
  return release;
}

}  // namespace pulsegrid::server
