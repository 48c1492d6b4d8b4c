#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/running/channels.hpp"
#include "client/store/backoff.hpp"
#include "client/store/reason.hpp"

namespace pulsegrid::client {

/// A task passes through these in order, and is forgotten when the server acknowledges its report. It goes
/// from running back to ready when it is interrupted, and from anywhere to reporting when it fails.
enum class TaskState { downloading, ready, running, uploading, reporting };

inline constexpr std::array<std::string_view, 5> task_state_names{"downloading", "ready", "running",
                                                                  "uploading", "reporting"};

inline std::string_view name_of(TaskState state) {
  return task_state_names.at(static_cast<std::size_t>(state));
}

struct TaskFile {
  std::string name;         ///< The server's name for it.
  std::string open_name;    ///< The app's.
  std::string url;          ///< Where an input comes from, or an output goes.
  std::uint64_t bytes = 0;  ///< For an output, known once the task has run, as is the MD5.
  std::string md5;
  std::uint64_t max_bytes = 0;  ///< The rest is for outputs only.
  std::string upload_token;
  bool is_uploaded = false;
};

struct Task {
  std::int64_t id = 0;
  std::int64_t project_id = 0;
  std::string name;
  std::string work_unit_name;
  std::string gpu_type;  ///< Empty for the CPU.
  std::int64_t deadline_unix_s = 0;
  double operations = 0;  ///< The server's estimate; 0 if it gives none.
  std::vector<std::string> arguments;
  std::vector<TaskFile> inputs;
  std::vector<TaskFile> outputs;

  TaskState state = TaskState::downloading;
  std::optional<double>
      expires_s;  ///< The deadline on the steady clock, where the system's is to be trusted.
  Backoff retry;
  std::optional<Reason> obstacle;  ///< Why the disk has no room for its next input.
  std::string note;                ///< Why it waits, or why it failed.
  bool is_withdrawn = false;       ///< It is no longer wanted, but it still runs.

  AppStatus progress;
  double templates = 0;  ///< Counted when a status first needs it.
  double elapsed_time_s = 0;
  double active_time_s = 0;  ///< Without the pauses that a percentage calls for.
  int final_state = 0;       ///< A protocol::task_state, once it is reporting.
  int exit_status = 0;
  std::string stderr_text;

  [[nodiscard]] double operations_left() const { return operations * (1 - progress.fraction_done); }
  [[nodiscard]] bool has_started() const { return state >= TaskState::running || elapsed_time_s > 0; }
};

/// BOINC's numbers for the failures that a client reports.
namespace exit_status {
inline constexpr int output_too_big = -131;
inline constexpr int output_missing = -161;
inline constexpr int download_failed = -186;
inline constexpr int upload_failed = -187;
inline constexpr int cannot_start = -185;
inline constexpr int too_many_exits = -226;
inline constexpr int unstarted_late = 200;
inline constexpr int aborted_by_project = 202;
inline constexpr int aborted_by_user = 203;
}  // namespace exit_status

}  // namespace pulsegrid::client
