#pragma once

#include "wrapper/hosts/host.hpp"

namespace pulsegrid::wrapper {

/// A BOINC client, ours or the stock one. The API keeps global state, so a process has at most one of these.
class BoincHost : public Host {
 public:
  /// Whether the working directory is a client's slot.
  static bool is_present();

  BoincHost();

  SearchFlags adapt(SearchFlags flags) override;
  [[nodiscard]] std::optional<AssignedGpu> assigned_gpu() const override { return gpu_; }
  [[nodiscard]] std::optional<double> time_to_deadline_s() const override;
  /// A client quits a task because its owner wants the machine back, and should have it within a second.
  [[nodiscard]] double time_to_quit_s() const override { return 0.8; }
  void postpone(const Error& reason) override;
  Request request() override;
  void report(const SearchStatus& status) override;
  int conclude(Outcome outcome) override;

 private:
  std::optional<AssignedGpu> gpu_;
  double deadline_unix_s_ = 0;  ///< 0 if there is none.
  double earlier_cpu_time_s_ = 0;
  SearchStatus last_status_;
};

}  // namespace pulsegrid::wrapper
