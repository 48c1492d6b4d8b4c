#pragma once

namespace pulsegrid {

/// While one exists, a call of exit() ends the process with ExitCode::device_failed. We never call it, and a
/// driver's own code could pass for success, or for bad input, which nobody retries.
class ExitGuard {
 public:
  ExitGuard();
  ExitGuard(const ExitGuard&) = delete;
  ExitGuard& operator=(const ExitGuard&) = delete;
  ~ExitGuard();
};

}  // namespace pulsegrid
