#pragma once

#include <map>

#include "client/context.hpp"
#include "client/wrapper_run.hpp"

namespace pulsegrid::client {

/// Keeps each processor busy with one task.
class Runner {
 public:
  explicit Runner(Context& context) : context_(context) {}

  /// Serves the running tasks and settles those that ended. Call it every second while any runs.
  void poll();
  /// Starts ready tasks on free processors, earliest deadline first.
  void start_tasks();
  /// Asks the running tasks to checkpoint and exit.
  void quit_all();

  [[nodiscard]] bool is_busy() const { return !runs_.empty(); }

 private:
  Task* next_task_for(const Processor& processor);
  void give_back_tasks_without_a_processor();

  Context& context_;
  std::map<const Processor*, WrapperRun> runs_;
};

}  // namespace pulsegrid::client
