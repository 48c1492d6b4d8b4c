#pragma once

#include <optional>
#include <string_view>

#include "client/channels.hpp"
#include "client/context.hpp"
#include "common/process.hpp"

namespace pulsegrid::client {

/// One run of the wrapper in a task's slot. It is killed with this object.
class WrapperRun {
 public:
  WrapperRun(Context& context, Task& task, const Processor& processor);

  [[nodiscard]] Task& task() const { return task_; }

  /// Sends "<quit/>" or "<abort/>", and kills the wrapper if it lingers. Only the first call counts.
  void ask_to_end(std::string_view message);
  [[nodiscard]] bool was_asked_to_end() const { return asked_unix_s_.has_value(); }

  /// Serves the channels and records progress in the task. Returns the exit status once there is one.
  std::optional<ExitStatus> poll();

 private:
  void record(const AppStatus& status);

  Context& context_;
  Task& task_;
  Channels channels_;
  Process process_;
  double polled_unix_s_;
  double saved_unix_s_ = polled_unix_s_;
  std::optional<double> asked_unix_s_;
};

}  // namespace pulsegrid::client
