#pragma once

#include <chrono>
#include <cstdint>

#include "wrapper/hosts/host.hpp"
#include "wrapper/supervision/app_run.hpp"
#include "wrapper/supervision/recovery.hpp"
#include "wrapper/supervision/signal_queue.hpp"

namespace pulsegrid::wrapper {

struct Patience {
  double probe_deadline_s = ProbeSettings().deadline_s;
  double hang_limit_s = 60;
};

/// Runs the app, again after each crash or hang, until the search is done or the host or a signal ends it.
class Supervisor {
 public:
  Supervisor(Host& host, SignalQueue& signals, const Patience& patience);

  /// Throws if the app fails for good.
  Outcome run(const SearchFlags& flags);

 private:
  /// Whether it finished.
  bool search(const SearchFlags& flags);
  RunEnding run_app(const Attempt& attempt, Recovery& recovery);
  void wait_to_start(std::chrono::milliseconds delay);
  void wait_for_event(AppRun* app);
  void read_signals(AppRun* app);
  void note_progress(const Progress& progress, Recovery& recovery);
  [[nodiscard]] Request request() const;
  [[nodiscard]] bool must_end() const;

  Host& host_;
  SignalQueue& signals_;
  Prober prober_;
  double hang_limit_s_;
  SearchStatus status_;
  std::uint64_t templates_saved_ = 0;
  bool signalled_to_quit_ = false;
};

}  // namespace pulsegrid::wrapper
