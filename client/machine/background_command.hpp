#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/process.hpp"

namespace pulsegrid::client {

/// A child whose output we want, and for which the event loop cannot wait. It is killed with this object.
class BackgroundCommand {
 public:
  BackgroundCommand(const std::vector<std::string>& arguments, double deadline_s);

  /// What it printed, once it has ended. Throws if it failed, or had to be killed at its deadline.
  std::optional<std::string> poll(double now_s);

  /// It has been killed. Destroying one that is stuck in a driver would wait for seconds.
  [[nodiscard]] bool is_overdue() const { return process_.was_killed(); }

 private:
  std::string program_;
  double deadline_s_;
  FileDescriptor output_;
  Process process_;
};

}  // namespace pulsegrid::client
