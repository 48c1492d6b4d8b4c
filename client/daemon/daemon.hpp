#pragma once

#include <chrono>

#include "client/daemon/context.hpp"
#include "client/daemon/status.hpp"
#include "client/limits/governor.hpp"
#include "client/machine/prober.hpp"
#include "client/running/runner.hpp"
#include "client/scheduler/scheduler_calls.hpp"
#include "client/transfers/transfers.hpp"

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

  /// Carries out a request from the control socket.
  Json answer(const Json& request);

  [[nodiscard]] bool is_probing() const { return prober_.is_probing(); }
  /// Whether there is no task that could go on, and no project is about to send one.
  [[nodiscard]] bool is_idle() const;
  /// Throws if a project's scheduler keeps failing.
  void require_contact() const;

 private:
  void drop_waits();
  [[nodiscard]] double next_step_s(double last_step_s) const;

  Context& context_;
  Prober prober_;
  Governor governor_;
  Runner runner_;
  Transfers transfers_;
  SchedulerCalls scheduler_calls_;
};

}  // namespace pulsegrid::client
