#pragma once

#include <optional>

#include "common/files.hpp"

namespace pulsegrid::wrapper {

/// Turns SIGCHLD, SIGTSTP and the signals that ask us to end into readable events. It blocks them for good,
/// and must exist before any other thread, which would otherwise receive them.
class SignalQueue {
 public:
  SignalQueue();

  [[nodiscard]] int descriptor() const { return descriptor_.get(); }
  std::optional<int> next();

 private:
  FileDescriptor descriptor_;
};

}  // namespace pulsegrid::wrapper
