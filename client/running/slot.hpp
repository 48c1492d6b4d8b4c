#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "client/machine/machine.hpp"
#include "client/store/data_folder.hpp"
#include "client/store/task.hpp"

namespace pulsegrid::client {

/// An app's request to be run again later.
struct Postponement {
  double delay_s = 0;
  std::string reason;
};

/// The folder that a task runs in, laid out as BOINC lays it out. It outlasts a run, for the checkpoint.
class Slot {
 public:
  Slot(const DataFolder& folder, const Task& task) : folder_(folder), task_(task), path_(folder.slot(task)) {}

  /// Whether the client or the wrapper keeps a file of this name in a slot.
  static bool reserves(std::string_view name);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Writes the soft links and init_data.xml, and clears away the last run's ending.
  void prepare(const Processor& processor) const;
  [[nodiscard]] FileDescriptor open_stderr() const;

  [[nodiscard]] bool has_finished() const;
  [[nodiscard]] std::optional<Postponement> postponement() const;
  /// As much of the end of the app's standard error as a report has room for.
  [[nodiscard]] std::string stderr_tail() const;

 private:
  void write_link(const std::string& open_name, const std::filesystem::path& target) const;
  [[nodiscard]] std::string init_data(const Processor& processor) const;

  const DataFolder& folder_;
  const Task& task_;
  std::filesystem::path path_;
};

}  // namespace pulsegrid::client
