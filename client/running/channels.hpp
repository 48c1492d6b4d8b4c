#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "client/running/mapped_file.hpp"

namespace pulsegrid::client {

/// CPU times include the task's earlier runs.
struct AppStatus {
  double fraction_done = 0;
  double cpu_time_s = 0;
  double checkpoint_cpu_time_s = 0;
};

/// The client's end of BOINC's shared memory: a channel holds one message until the other side takes it.
class Channels {
 public:
  /// Creates the slot's boinc_mmap_file afresh.
  explicit Channels(const std::filesystem::path& slot);

  /// Sends "<quit/>" or the like. False if the app has yet to take the last one.
  bool send_control(std::string_view message);
  void send_heartbeat();
  std::optional<AppStatus> take_status();

 private:
  MappedFile memory_;
};

}  // namespace pulsegrid::client
