#pragma once

#include <ctime>
#include <filesystem>
#include <map>

#include "common/files.hpp"

namespace pulsegrid::client {

/// Notices the volunteer at a terminal, and at those keyboards and mice that we may read.
class Activity {
 public:
  /// `root` is the folder that holds dev.
  explicit Activity(std::filesystem::path root) : root_(std::move(root)) {}

  /// The time since the last input. It is known only from the first call on.
  double still_for_s(double now_s);
  [[nodiscard]] bool sees_input_devices() const { return !inputs_.empty(); }

 private:
  bool terminals_were_read();
  bool inputs_have_events();

  std::filesystem::path root_;
  std::map<std::filesystem::path, std::time_t> terminal_reads_unix_s_;
  std::map<std::filesystem::path, FileDescriptor> inputs_;
  double last_input_s_ = -1e18;
};

}  // namespace pulsegrid::client
