#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>

#include "client/store/task.hpp"
#include "common/error.hpp"
#include "common/files.hpp"

namespace pulsegrid::client {

/// Where everything of one client lies.
class DataFolder {
 public:
  /// An empty path means the user's default folder.
  explicit DataFolder(const std::filesystem::path& root);

  /// Makes what is missing. Refuses a folder with another program's projects or slots, which we would clear.
  void create() const;
  /// Throws unless `attach` has been here.
  void require_attached() const;
  [[nodiscard]] Error not_attached() const;

  /// The folder is ours while the descriptor is open. Throws if another process has it.
  [[nodiscard]] FileDescriptor lock() const;
  /// The other process that has the lock.
  [[nodiscard]] std::optional<pid_t> lock_holder() const;

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }
  [[nodiscard]] std::filesystem::path database() const { return root_ / "client.db"; }
  [[nodiscard]] std::filesystem::path settings_file() const { return root_ / "settings.toml"; }
  /// The client is paused while this exists.
  [[nodiscard]] std::filesystem::path pause_file() const { return root_ / "paused"; }
  [[nodiscard]] std::filesystem::path slots() const { return root_ / "slots"; }
  [[nodiscard]] std::filesystem::path slot(const Task& task) const;
  [[nodiscard]] std::filesystem::path key_file(std::int64_t project_id) const;
  [[nodiscard]] std::filesystem::path replaced_keys_file(std::int64_t project_id) const;
  [[nodiscard]] std::filesystem::path project_folder(std::int64_t project_id) const;

  /// Inputs are named by their contents and outputs by their task, so whatever names a server picks, tasks
  /// share only identical files.
  [[nodiscard]] std::filesystem::path input(const Task& task, const TaskFile& file) const;
  [[nodiscard]] std::filesystem::path output(const Task& task, const TaskFile& file) const;
  /// The end of its inputs if all are here.
  [[nodiscard]] std::vector<TaskFile>::const_iterator first_missing_input(const Task& task) const;
  /// Where the input at this path lies until it is whole.
  static std::filesystem::path partial(const std::filesystem::path& input);

 private:
  std::filesystem::path root_;
};

}  // namespace pulsegrid::client
