#pragma once

#include <map>

#include "client/daemon/context.hpp"
#include "client/running/wrapper_run.hpp"

namespace pulsegrid::client {

/// Keeps each processor busy with one task, within its Condition.
class Runner {
 public:
  explicit Runner(Context& context) : context_(context) {}

  /// Serves the running tasks and settles those that ended.
  void poll();
  /// Ends, suspends and starts tasks as the conditions say, earliest deadline first.
  void steer();
  /// Asks the running tasks to checkpoint and exit.
  void quit_all();
  /// Kills the runs of a project's tasks, which are about to be forgotten.
  void drop_runs_of(const Project& project);

  /// When both `poll` and `steer` are next due.
  [[nodiscard]] double next_step_s() const;
  /// By Processor::id.
  [[nodiscard]] const std::map<std::string, WrapperRun>& runs() const { return runs_; }

 private:
  void settle(const WrapperRun& run, const ExitStatus& ending);
  void give_back_unwanted_tasks();
  Task* next_task_for(const Processor& processor);
  void start(Task& task, Processor processor);

  Context& context_;
  std::map<std::string, WrapperRun> runs_;
  double next_steer_s_ = 0;
};

}  // namespace pulsegrid::client
