#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/files.hpp"
#include "common/stopwatch.hpp"

namespace pulsegrid {

struct Command {
  std::vector<std::string> arguments;              ///< The first is the program's path; no shell sees them.
  std::filesystem::path folder;                    ///< Its working directory; empty for ours.
  std::map<std::string, std::string> environment;  ///< Set on top of ours.
  std::map<int, int> descriptors;                  ///< The child's descriptor, and ours that it copies.
  int niceness = 0;                                ///< Added to ours.
};

struct ExitStatus {
  int code = 0;    ///< Meaningful if no signal ended it.
  int signal = 0;  ///< 0 if it exited.
  double cpu_time_s = 0;

  [[nodiscard]] bool succeeded() const { return code == 0 && signal == 0; }
  /// "exit code 3" or "signal 11 (Segmentation fault)".
  [[nodiscard]] std::string describe() const;
};

/// A child in a process group of its own. It is killed with this object, and when the thread that started
/// it ends, even by SIGKILL, so it is never left an orphan.
class Process {
 public:
  explicit Process(const Command& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] pid_t pid() const { return pid_; }
  void send_signal(int signal) const;
  /// A child that is stuck in a kernel driver outlives SIGKILL, but never runs its own code again. So it
  /// counts as killed after a few seconds, whether it is gone or not.
  void kill();
  [[nodiscard]] bool was_killed() const { return since_kill_.has_value(); }
  /// The processor time that it has used so far.
  [[nodiscard]] double cpu_time_s() const;
  /// Its status if it has ended.
  std::optional<ExitStatus> poll();
  ExitStatus wait();

 private:
  void reap(int options);
  void await_end();

  pid_t pid_ = -1;
  std::optional<Stopwatch> since_kill_;
  std::optional<ExitStatus> status_;
};

struct Pipe {
  Pipe();

  FileDescriptor read_end;
  FileDescriptor write_end;
};

struct CapturedRun {
  ExitStatus status;
  bool timed_out = false;
  std::string output;
  std::string errors;
};

/// Runs a command to its end, or kills it at the deadline, and returns what it printed. The deadline comes
/// early if `is_cancelled` says so.
CapturedRun run_and_capture(Command command, std::chrono::milliseconds deadline,
                            const std::function<bool()>& is_cancelled = {});

}  // namespace pulsegrid
