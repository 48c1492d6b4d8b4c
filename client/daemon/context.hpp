#pragma once

#include <functional>
#include <map>

#include "client/daemon/clock.hpp"
#include "client/limits/settings_file.hpp"
#include "client/machine/machine.hpp"
#include "client/store/data_folder.hpp"
#include "client/store/reason.hpp"
#include "client/store/store.hpp"
#include "client/transfers/transport.hpp"

namespace pulsegrid::client {

/// What the daemon takes from outside. Tests bring their own.
struct World {
  Transport& transport;
  std::filesystem::path wrapper;
  std::function<double()> now_s = steady_time_s;
  std::function<double()> now_unix_s = system_time_unix_s;
  std::function<std::filesystem::space_info(const std::filesystem::path&)> disk_space =
      [](const std::filesystem::path& path) { return std::filesystem::space(path); };
  std::filesystem::path system_root = "/";  ///< Holds dev, sys and usr.
};

/// What a processor may do now, and its record.
struct Condition {
  std::optional<Reason> hold;  ///< Why it may neither run nor fetch tasks.
  int percent = 100;
  std::optional<double> temperature_c;

  int failures = 0;  ///< In a row.
  std::string last_failure;
  double rest_until_s = 0;
};

/// All that the daemon's parts share.
struct Context : World {
  const DataFolder& folder;
  Store& store;
  SettingsFile settings{folder.settings_file()};
  Machine machine;                              ///< Without processors until the first probe ends.
  std::map<std::string, Condition> conditions;  ///< By Processor::id, so that they outlast a probe.
  std::vector<std::string> warnings;            ///< Settings that can have no effect here.
  double next_probe_s = 0;
};

}  // namespace pulsegrid::client
