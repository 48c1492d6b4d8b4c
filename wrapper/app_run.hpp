#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "common/app_reports.hpp"
#include "common/process.hpp"
#include "common/search_flags.hpp"
#include "wrapper/host.hpp"

namespace pulsegrid::wrapper {

/// One run of pulsegrid-app, from its start to its exit.
class AppRun {
 public:
  explicit AppRun(const SearchFlags& flags);

  [[nodiscard]] Process& process() { return process_; }

  /// Readable when there is progress to read; negative once the app has closed it.
  [[nodiscard]] int progress_descriptor() const { return progress_.read_end.get(); }

  /// The newest report since the last call, if any. Never waits.
  std::optional<Progress> read_progress();

  /// Brings the app in line with a request. Call it repeatedly: an app that is slow to quit gets killed.
  void obey(Request request);

 private:
  Pipe progress_;
  Process process_;
  std::string unfinished_line_;
  Request obeyed_ = Request::run;
  std::chrono::steady_clock::time_point obeyed_at_;
};

}  // namespace pulsegrid::wrapper
