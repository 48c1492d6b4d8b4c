#include "client/machine/battery.hpp"

#include "common/system_state.hpp"

namespace pulsegrid::client {

bool is_on_battery(const std::filesystem::path& root) {
  bool is_discharging = false;
  for (const auto& supply : entries_of(root / "sys/class/power_supply")) {
    if (text_of(supply / "scope") == "Device") continue;  // A wireless mouse, say.
    if (text_of(supply / "online") == "1") return false;
    is_discharging = is_discharging || text_of(supply / "status") == "Discharging";
  }
  return is_discharging;
}

}  // namespace pulsegrid::client
