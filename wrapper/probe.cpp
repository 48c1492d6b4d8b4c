#include "wrapper/probe.hpp"

#include "common/device_probe.hpp"
#include "common/program.hpp"

namespace pulsegrid::wrapper {

DeviceList probe() {
  // Waking several idle cards can take tens of seconds.
  constexpr std::chrono::seconds deadline(45);
  return probe_devices({sibling_program("pulsegrid-app"), "--list-devices"}, deadline);
}

}  // namespace pulsegrid::wrapper
