#pragma once

#include "wrapper/host.hpp"

namespace pulsegrid::wrapper {

/// A BOINC client, ours or the stock one. The API keeps global state, so a process has at most one of these.
class BoincHost : public Host {
 public:
  /// Whether the working directory is a client's slot.
  static bool is_present();

  BoincHost();

  /// Ends the process, postponing the task, if the assigned GPU is missing.
  SearchFlags adapt(SearchFlags flags) override;
  Request request() override;
  void report(const SearchStatus& status) override;
  int conclude(Outcome outcome) override;

 private:
  double earlier_cpu_time_s_ = 0;
  SearchStatus last_status_;
};

}  // namespace pulsegrid::wrapper
