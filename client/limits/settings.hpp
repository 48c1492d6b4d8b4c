#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace pulsegrid::client {

inline constexpr std::uint64_t mib = 1 << 20;

/// How hard one processor may work.
struct Limits {
  int percent = 100;
  int percent_in_use = 100;
  int max_temperature_c = 0;  ///< 0 for no limit.

  bool operator==(const Limits&) const = default;
};

/// A stretch of each day, in minutes after local midnight. It may span midnight.
struct Hours {
  static constexpr int day_minutes = 24 * 60;

  int first_minute = 0;
  int end_minute = day_minutes;

  /// 0 within the stretch.
  [[nodiscard]] int minutes_until_open(int minute) const;
  bool operator==(const Hours&) const = default;
};

/// The volunteer's choices. `settings_template` explains each.
struct Settings {
  Hours hours;
  bool pause_on_battery = true;
  int idle_after_minutes = 3;
  int buffer_minutes = 0;
  int max_disk_mib = 10'000;
  int keep_free_mib = 100;

  Limits gpu;
  std::map<std::string, Limits> cards;  ///< By Processor::id.
  Limits cpu;
  int cpu_threads = 0;
  bool cpu_beside_gpu = false;

  bool operator==(const Settings&) const = default;
};

/// A mistake is bad input, reported as "NAME:LINE: cause".
Settings parse_settings(std::string_view text, const std::string& name);

/// A file that sets nothing, and shows every setting at its default.
extern const std::string_view settings_template;

}  // namespace pulsegrid::client
