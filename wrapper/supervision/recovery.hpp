#pragma once

#include "common/error.hpp"
#include "wrapper/drivers/probe.hpp"
#include "wrapper/supervision/app_run.hpp"
#include "wrapper/supervision/ladder.hpp"

namespace pulsegrid::wrapper {

/// Chooses the device and the backend for each run of the app, from how the earlier ones ended.
class Recovery {
 public:
  Recovery(const Host& host, const Prober& prober, SearchFlags flags);

  [[nodiscard]] Attempt next_attempt() const;

  /// The app saved new work.
  void note_progress() { ladder_.note_progress(); }

  /// Remembers a way of running that succeeded where the usual one had failed.
  void note_success() const;

  /// Returns the wait before the next run, or throws the search's final error.
  std::chrono::milliseconds note_failure(const RunEnding& ending, double fraction_done);

 private:
  void choose_device(bool afresh);
  [[nodiscard]] Error memory_error(bool on_device) const;
  void leave_device(double fraction_done);
  [[nodiscard]] std::string rung_key() const;
  [[nodiscard]] WorkNeeds needs() const;

  const Host& host_;
  const Prober& prober_;
  SearchFlags flags_;
  std::optional<DeviceInfo> device_;
  Ladder ladder_;
  bool device_forced_climb_ = false;
};

}  // namespace pulsegrid::wrapper
