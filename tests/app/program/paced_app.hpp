#pragma once

#include <optional>

#include "common/app_interface/app_reports.hpp"
#include "common/process.hpp"

namespace pulsegrid::test {

/// An app whose progress pipe holds a single line, so it is never more than two reports ahead of the test,
/// however the two are scheduled.
class PacedApp {
 public:
  explicit PacedApp(Command command);

  /// Empty once the app has ended.
  std::optional<Progress> next_report();
  /// The first report with at least so many templates done. It throws if the app ends before that.
  Progress advance_to(std::uint64_t templates_done);
  ExitStatus run_to_end();

  Process& process() { return *process_; }

 private:
  FileDescriptor reports_;
  std::optional<Process> process_;
};

}  // namespace pulsegrid::test
