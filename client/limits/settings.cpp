#include "client/limits/settings.hpp"

#include <toml++/toml.h>

#include <cstdio>
#include <set>

#include "common/error.hpp"
#include "common/text.hpp"

namespace pulsegrid::client {
namespace {

[[noreturn]] void refuse_setting(const toml::source_region& where, const std::string& cause) {
  throw Error(ExitCode::bad_input, "{}:{}: {}", where.path ? *where.path : "", where.begin.line,
              printable(cause));
}

/// One table of the file. A key that nobody asks for is a mistake, most likely a misspelt one.
class Section {
 public:
  explicit Section(const toml::table& table) : table_(table) {}

  void read(std::string_view key, int& value, int most) {
    const auto* const node = take(key);
    if (node == nullptr) return;
    const auto number = node->value_exact<std::int64_t>().value_or(-1);
    if (number < 0 || number > most) {
      refuse_setting(node->source(), fmt::format("{} must be a whole number from 0 to {}", key, most));
    }
    value = static_cast<int>(number);
  }

  void read(std::string_view key, bool& value) {
    const auto* const node = take(key);
    if (node == nullptr) return;
    if (!node->is_boolean()) refuse_setting(node->source(), fmt::format("{} must be true or false", key));
    value = node->value_or(value);
  }

  void read(std::string_view key, Hours& value) {
    const auto* const node = take(key);
    if (node == nullptr) return;
    const auto times = node->value_or(std::string_view());
    const auto dash = std::min(times.find('-'), times.size());
    value = {minute_of(times.substr(0, dash)), minute_of(times.substr(std::min(dash + 1, times.size())))};
    if (value.first_minute < 0 || value.end_minute < 0 || value.first_minute == value.end_minute ||
        value.first_minute == Hours::day_minutes) {
      refuse_setting(node->source(),
                     fmt::format("{} must be two different times, like \"22:00-07:30\"", key));
    }
  }

  void read(Limits& limits) {
    read("percent", limits.percent, 100);
    read("percent_in_use", limits.percent_in_use, 100);
    read("max_temperature_c", limits.max_temperature_c, 150);
  }

  /// Has `reader` read the table of this name, if there is one.
  void within(std::string_view key, const auto& reader) {
    const auto* const node = take(key);
    if (node == nullptr) return;
    if (!node->is_table()) refuse_setting(node->source(), fmt::format("{} must be a [section]", key));
    Section inner(*node->as_table());
    reader(inner);
    inner.require_all_known();
  }

  void require_all_known() const {
    for (const auto& [key, node] : table_) {
      if (known_.contains(key.str())) continue;
      refuse_setting(node.source(), fmt::format("there is no setting \"{}\" here", key.str()));
    }
  }

  [[nodiscard]] const toml::table& table() const { return table_; }

 private:
  const toml::node* take(std::string_view key) { return table_.get(*known_.insert(key).first); }

  /// Negative unless the text is HH:MM.
  static int minute_of(std::string_view text) {
    unsigned hour = 0;
    unsigned minute = 0;
    char more = 0;
    if (std::sscanf(std::string(text).c_str(), "%2u:%2u %c", &hour, &minute, &more) != 2) return -1;
    const bool is_valid = hour <= 24 && minute < 60 && hour * 60 + minute <= Hours::day_minutes;
    return is_valid ? static_cast<int>(hour * 60 + minute) : -1;
  }

  const toml::table& table_;
  std::set<std::string_view> known_;
};

Settings read_settings(Section top) {
  constexpr int most_mib = 1 << 30;
  Settings settings;
  top.read("hours", settings.hours);
  top.read("pause_on_battery", settings.pause_on_battery);
  top.read("idle_after_minutes", settings.idle_after_minutes, Hours::day_minutes);
  top.read("buffer_minutes", settings.buffer_minutes, 3 * Hours::day_minutes);
  top.read("max_disk_mib", settings.max_disk_mib, most_mib);
  top.read("keep_free_mib", settings.keep_free_mib, most_mib);
  top.within("gpu", [&](Section& gpu) { gpu.read(settings.gpu); });
  top.within("cpu", [&](Section& cpu) {
    cpu.read(settings.cpu);
    cpu.read("threads", settings.cpu_threads, 1024);
    cpu.read("beside_gpu", settings.cpu_beside_gpu);
  });
  top.within("card", [&](Section& cards) {
    for (const auto& entry : cards.table()) {
      const auto id = entry.first.str();
      cards.within(id, [&](Section& card) { card.read(settings.cards[std::string(id)] = settings.gpu); });
    }
  });
  top.require_all_known();
  return settings;
}

}  // namespace

int Hours::minutes_until_open(int minute) const {
  const bool is_open = first_minute < end_minute ? minute >= first_minute && minute < end_minute
                                                 : minute >= first_minute || minute < end_minute;
  return is_open ? 0 : (first_minute - minute + day_minutes) % day_minutes;
}

Settings parse_settings(std::string_view text, const std::string& name) {
  try {
    return read_settings(Section(toml::parse(text, std::string_view(name))));
  } catch (const toml::parse_error& error) {
    refuse_setting(error.source(), std::string(error.description()));
  }
}

const std::string_view settings_template =
    R"(# Pulsegrid's settings. To change one, remove the # before it. A running client follows within seconds.

# Compute only between these local times. "22:00-07:30" is the night.
#hours = "00:00-24:00"

#pause_on_battery = true

# The computer is in use until its keyboards, mice and terminals have been still for this long.
#idle_after_minutes = 3

# Each processor holds one task beyond the one that it runs. This holds more, for times with no network.
#buffer_minutes = 0

# The most that tasks' files may take, and how much of the disk to leave free.
#max_disk_mib = 10000
#keep_free_mib = 100

[gpu]
# The part of the time that each GPU works. 0 turns them off.
#percent = 100
# A lower limit for when the computer is in use. 0 stops the work and frees the GPU's memory.
#percent_in_use = 100
# Work stops at this temperature, until the card is 5 degrees cooler. 0 means no limit.
#max_temperature_c = 0

[cpu]
#percent = 100
#percent_in_use = 100
#max_temperature_c = 0
# 0 means one for each core.
#threads = 0
# The CPU takes tasks when there is no GPU. This gives it tasks beside the GPUs too.
#beside_gpu = false

# One card can differ from [gpu]. `pulsegrid-client status` shows each card's name.
#[card.NVIDIA-1]
#percent = 100
)";

}  // namespace pulsegrid::client
