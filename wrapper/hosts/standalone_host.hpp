#pragma once

#include "common/files.hpp"
#include "common/stopwatch.hpp"
#include "wrapper/hosts/host.hpp"

namespace pulsegrid::wrapper {

/// A user at a terminal. The BOINC API stays untouched, as it would take over standard error and leave its
/// files in the user's folder.
class StandaloneHost : public Host {
 public:
  SearchFlags adapt(SearchFlags flags) override;
  [[nodiscard]] std::optional<AssignedGpu> assigned_gpu() const override { return std::nullopt; }
  [[nodiscard]] std::optional<double> time_to_deadline_s() const override { return std::nullopt; }
  [[nodiscard]] double time_to_quit_s() const override { return 10; }
  void postpone(const Error& /*reason*/) override {}
  Request request() override { return Request::run; }
  void report(const SearchStatus& status) override;
  int conclude(Outcome outcome) override;

 private:
  std::optional<TemporaryFolder> checkpoint_folder_;  ///< Empty if the user chose the checkpoint's place.
  Stopwatch since_report_;
};

}  // namespace pulsegrid::wrapper
