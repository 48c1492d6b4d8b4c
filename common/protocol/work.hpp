#pragma once

// Apps, files, work units and tasks. BOINC calls a task, one host's copy of a work unit, a result.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace pulsegrid::protocol {

struct App {
  std::string name;
  std::string friendly_name;

  bool operator==(const App&) const = default;
};

/// An input, which has `urls`, or an output, which has `upload_urls`.
struct FileInfo {
  std::string name;
  std::vector<std::string> urls;
  std::vector<std::string> upload_urls;
  std::uint64_t bytes = 0;
  std::uint64_t max_bytes = 0;
  std::string md5;
  std::string upload_token;  ///< <xml_signature>, which the upload must echo.
  std::string signature;     ///< <file_signature>, for the files of an app version.
  bool executable = false;
  bool sticky = false;

  bool operator==(const FileInfo&) const = default;
};

struct FileRef {
  std::string file_name;  ///< A FileInfo::name.
  std::string open_name;  ///< What the app calls it.
  bool main_program = false;
  bool copy_file = false;
  bool optional = false;

  bool operator==(const FileRef&) const = default;
};

struct CoprocUse {
  std::string type;
  double count = 1;

  bool operator==(const CoprocUse&) const = default;
};

struct AppVersion {
  std::string app_name;
  int version_num = 0;
  std::string platform;
  std::string plan_class;
  std::string api_version;
  double cpu_count = 1;
  double flops = 0;
  std::optional<CoprocUse> coproc;  ///< Empty for the CPU.
  std::vector<FileRef> files;

  bool operator==(const AppVersion&) const = default;
};

struct WorkUnit {
  std::string name;
  std::string app_name;
  std::string command_line;
  double estimated_operations = 0;
  double max_operations = 0;
  std::uint64_t memory_bytes = 0;
  std::uint64_t disk_bytes = 0;
  std::vector<FileRef> inputs;

  bool operator==(const WorkUnit&) const = default;
};

/// A <result> in a reply.
struct Task {
  std::string name;
  std::string work_unit_name;
  std::int64_t deadline_unix_s = 0;
  std::string platform;
  int version_num = 0;
  std::string plan_class;
  bool report_immediately = false;
  std::vector<FileRef> outputs;

  bool operator==(const Task&) const = default;
};

/// The values of Report::state.
namespace task_state {
inline constexpr int downloading = 1;
inline constexpr int compute_error = 3;
inline constexpr int uploaded = 5;
inline constexpr int aborted = 6;
inline constexpr int upload_failed = 7;
}  // namespace task_state

/// A <result> in a request: how a task ended.
struct Report {
  std::string name;
  double cpu_time_s = 0;
  double elapsed_time_s = 0;
  int exit_status = 0;
  int state = 0;
  std::string platform;
  int version_num = 0;
  std::string plan_class;
  std::string stderr_out;  ///< Any bytes. NUL and its own closing tag do not survive the wire.
  std::vector<FileInfo> files;

  [[nodiscard]] bool claims_success() const { return state == task_state::uploaded && exit_status == 0; }
  bool operator==(const Report&) const = default;
};

/// The most of a task's stderr that BOINC reports; the end is what counts.
inline constexpr std::size_t max_stderr_bytes = std::size_t{63} * 1024;

}  // namespace pulsegrid::protocol
