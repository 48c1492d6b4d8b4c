#pragma once

#include <chrono>

#include "client/context.hpp"
#include "client/runner.hpp"
#include "client/scheduler_calls.hpp"
#include "client/transfers.hpp"

namespace pulsegrid::client {

/// The client's work, as steps that never wait. Its owner calls `step` after each event.
class Daemon {
 public:
  /// Repairs whatever the last daemon's death left half done.
  explicit Daemon(Context& context);

  /// Does all that is due, and returns the time until more will be.
  std::chrono::duration<double> step();

  /// A step towards exiting, in which running tasks checkpoint. True once none runs.
  bool wind_down();

  /// Whether there is no task, and no project is about to send one.
  [[nodiscard]] bool is_idle() const;
  /// Throws if a project's scheduler keeps failing.
  void require_contact() const;

 private:
  [[nodiscard]] double next_step_unix_s(double last_step_unix_s) const;

  Context& context_;
  Runner runner_;
  Transfers transfers_;
  SchedulerCalls scheduler_calls_;
};

}  // namespace pulsegrid::client
