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

  /// What it printed, once it has ended. Throws if it failed, or is still running after its deadline.
  std::optional<std::string> poll(double now_s);

 private:
  std::string program_;
  double deadline_s_;
  FileDescriptor output_;
  Process process_;
};

}  // namespace pulsegrid::client
