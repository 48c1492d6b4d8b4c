#pragma once

#include <optional>
#include <string_view>

#include "client/daemon/context.hpp"
#include "client/running/channels.hpp"
#include "common/process.hpp"

namespace pulsegrid::client {

/// One run of the wrapper in a task's slot. It is killed with this object.
class WrapperRun {
 public:
  WrapperRun(Context& context, Task& task, const Processor& processor);

  [[nodiscard]] Task& task() const { return task_; }
  [[nodiscard]] const Processor& processor() const { return processor_; }

  /// Sends "<quit/>" or "<abort/>", and kills the wrapper if it lingers. Only the first call counts.
  void ask_to_end(std::string_view message);
  [[nodiscard]] bool was_asked_to_end() const { return kill_at_s_.has_value(); }
  void set_suspended(bool is_suspended);

  /// Serves the channels and records progress in the task. Returns the exit status once there is one.
  std::optional<ExitStatus> poll();
  [[nodiscard]] double next_poll_s() const;

  /// Of the whole task, as measured in this run; 0 until the app has reported progress twice.
  [[nodiscard]] double fraction_per_s() const;

 private:
  struct Sample {
    double time_s = 0;
    double fraction_done = 0;
  };

  void record(const AppStatus& status);
  void tell(std::string_view message);

  Context& context_;
  Task& task_;
  Processor processor_;
  Channels channels_;
  Process process_;
  std::string_view wanted_ = "<resume/>";
  std::string_view sent_ = wanted_;
  double polled_s_;
  double saved_s_ = polled_s_;
  std::optional<double> kill_at_s_;
  std::optional<Sample> first_progress_;
};

}  // namespace pulsegrid::client
