#pragma once

#include <chrono>
#include <cstdint>

#include "wrapper/app_run.hpp"
#include "wrapper/host.hpp"
#include "wrapper/retry_policy.hpp"
#include "wrapper/signal_queue.hpp"

namespace pulsegrid::wrapper {

/// Runs the app, again after each crash, until the search is done or the host or a signal ends it.
class Supervisor {
 public:
  Supervisor(Host& host, SignalQueue& signals) : host_(host), signals_(signals) {}

  /// Throws if the app fails for good.
  Outcome run(const SearchFlags& flags);

 private:
  ExitStatus run_app(const SearchFlags& flags);
  void wait_to_start(std::chrono::milliseconds delay);
  void wait_for_event(AppRun* app);
  void note_progress(const Progress& progress);
  [[nodiscard]] Request request() const;
  [[nodiscard]] bool must_end() const;

  Host& host_;
  SignalQueue& signals_;
  RetryPolicy retries_;
  SearchStatus status_;
  std::uint64_t templates_saved_ = 0;
  bool signalled_to_quit_ = false;
};

}  // namespace pulsegrid::wrapper
