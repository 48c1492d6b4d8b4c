#include "client/store/data_folder.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>

#include "client/limits/settings.hpp"
#include "common/system_state.hpp"

namespace pulsegrid::client {
namespace {

namespace fs = std::filesystem;

constexpr const char* lock_name = "client.lock";

fs::path default_root() {
  if (const fs::path state = variable("XDG_STATE_HOME"); !state.empty()) return state / "pulsegrid";
  if (const fs::path home = variable("HOME"); !home.empty()) return home / ".local/state/pulsegrid";
  throw Error(ExitCode::usage, "there is no home folder: give --data-dir DIR");
}

void make_private_folder(const fs::path& path) {
  if (::mkdir(path.c_str(), 0700) != 0 && errno != EEXIST) {
    throw errno_error(ExitCode::cannot_write, path.string(), "cannot create");
  }
}

FileDescriptor open_private_file(const fs::path& path) {
  FileDescriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!file) throw errno_error(ExitCode::cannot_write, path.string(), "cannot open");
  return file;
}

}  // namespace

DataFolder::DataFolder(const fs::path& root)
    : root_(fs::weakly_canonical(fs::absolute(root.empty() ? default_root() : root))) {}

void DataFolder::create() const {
  if (!fs::exists(database()) && (fs::exists(slots()) || fs::exists(root_ / "projects"))) {
    throw Error(ExitCode::usage, "{}: holds another program's projects or slots; choose another --data-dir",
                root_.string());
  }
  std::error_code reported_below;
  fs::create_directories(root_.parent_path(), reported_below);
  make_private_folder(root_);
  // It holds upload tokens, and SQLite gives its journal the same mode.
  if (!fs::exists(database())) open_private_file(database());
  for (const char* name : {"keys", "projects", "slots"}) make_private_folder(root_ / name);
  if (!fs::exists(settings_file())) write_file_atomically(settings_file(), settings_template, 0600);
}

void DataFolder::require_attached() const {
  if (!fs::exists(database())) throw not_attached();
}

Error DataFolder::not_attached() const {
  return {ExitCode::usage, "{}: not attached to any project; run pulsegrid-client attach URL first",
          root_.string()};
}

FileDescriptor DataFolder::lock() const {
  auto file = open_private_file(root_ / lock_name);
  struct flock whole_file {
    .l_type = F_WRLCK
  };
  if (::fcntl(file.get(), F_SETLK, &whole_file) == 0) return file;
  if (errno != EACCES && errno != EAGAIN) throw errno_error(ExitCode::failure, root_.string(), "cannot lock");
  throw Error(ExitCode::failure, "{}: another pulsegrid-client, process {}, is using this folder",
              root_.string(), lock_holder().value_or(0));
}

std::optional<pid_t> DataFolder::lock_holder() const {
  const FileDescriptor file(::open((root_ / lock_name).c_str(), O_RDONLY | O_CLOEXEC));
  struct flock holder {
    .l_type = F_WRLCK
  };
  if (!file || ::fcntl(file.get(), F_GETLK, &holder) != 0 || holder.l_type == F_UNLCK) return std::nullopt;
  return holder.l_pid;
}

fs::path DataFolder::slot(const Task& task) const { return slots() / std::to_string(task.id); }

fs::path DataFolder::key_file(std::int64_t project_id) const {
  return root_ / "keys" / fmt::format("{}.key", project_id);
}

fs::path DataFolder::replaced_keys_file(std::int64_t project_id) const {
  return key_file(project_id).replace_extension(".replaced");
}

fs::path DataFolder::project_folder(std::int64_t project_id) const {
  return root_ / "projects" / std::to_string(project_id);
}

fs::path DataFolder::input(const Task& task, const TaskFile& file) const {
  return project_folder(task.project_id) / fmt::format("in_{}_{}", file.md5, file.name);
}

std::vector<TaskFile>::const_iterator DataFolder::first_missing_input(const Task& task) const {
  return std::ranges::find_if(task.inputs,
                              [&](const TaskFile& file) { return !fs::exists(input(task, file)); });
}

fs::path DataFolder::partial(const fs::path& input) {
  return input.parent_path() / ("partial_" + input.filename().string());
}

fs::path DataFolder::output(const Task& task, const TaskFile& file) const {
  return project_folder(task.project_id) / fmt::format("out_{}_{}", task.id, file.name);
}

}  // namespace pulsegrid::client
