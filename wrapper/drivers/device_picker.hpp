#pragma once

#include <optional>

#include "wrapper/drivers/probe.hpp"
#include "wrapper/hosts/host.hpp"

namespace pulsegrid::wrapper {

/// The self-tested device that the host or the flags ask for, or none for the cpu backend. It probes only if
/// `afresh` or if the last probe has no such device. One that is missing is ExitCode::no_device.
std::optional<DeviceInfo> pick_device(const Prober& prober, const SearchFlags& flags,
                                      const std::optional<AssignedGpu>& assigned, bool afresh);

}  // namespace pulsegrid::wrapper
