#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "common/app_interface/app_reports.hpp"
#include "common/app_interface/search_flags.hpp"
#include "common/process.hpp"
#include "common/stopwatch.hpp"
#include "wrapper/crashes/stack_trace.hpp"
#include "wrapper/hosts/host.hpp"
#include "wrapper/supervision/hang_watch.hpp"

namespace pulsegrid::wrapper {

struct Attempt {
  SearchFlags flags;
  std::optional<DeviceInfo> device;  ///< Empty on the cpu backend.
};

struct RunEnding {
  ExitStatus status;
  bool was_hung = false;
  double still_s = 0;  ///< How long the count of templates had stood still.
  bool machine_slept = false;
  Progress progress;  ///< The last that it reported.
  std::optional<StackTrace> trace;

  /// "ended with exit code 3" or "made no progress for 60 s".
  [[nodiscard]] std::string describe() const;
};

/// One run of pulsegrid-app, from its start to its exit.
class AppRun {
 public:
  AppRun(const Attempt& attempt, double hang_limit_s, double time_to_quit_s);

  [[nodiscard]] Process& process() { return process_; }

  /// Readable when there is progress to read; negative once the app has closed it.
  [[nodiscard]] int progress_descriptor() const { return progress_.read_end.get(); }

  /// The newest report since the last call, if any. Never waits.
  std::optional<Progress> read_progress();

  /// Brings the app in line with a request. Call it repeatedly: an app that hangs or is slow to quit gets
  /// killed.
  void obey(Request request);

  /// Once the process has ended.
  [[nodiscard]] RunEnding ending(const ExitStatus& status) const;

 private:
  void watch_for_hang();

  double time_to_quit_s_;
  bool is_on_cpu_;
  Pipe progress_;
  FileDescriptor crash_record_;
  Process process_;
  std::string unfinished_line_;
  Progress last_progress_;
  Request obeyed_ = Request::run;
  Stopwatch since_request_;
  HangWatch watch_;
  Stopwatch since_look_;
  double cpu_time_at_look_s_ = 0;
  std::optional<Stopwatch> since_hang_;
  double slept_before_s_;
};

}  // namespace pulsegrid::wrapper
