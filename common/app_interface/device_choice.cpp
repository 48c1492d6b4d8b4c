#include "common/app_interface/device_choice.hpp"

#include <fmt/core.h>

namespace pulsegrid {
namespace {

/// Vendors mean different things by a compute unit.
double arithmetic_rate(const DeviceInfo& info) {
  const double lanes = info.vendor_id == nvidia_vendor_id ? 128 : info.vendor_id == intel_vendor_id ? 8 : 64;
  return lanes * info.compute_units * info.clock_mhz;
}

}  // namespace

std::string device_key(const DeviceInfo& device) {
  return fmt::format("{}|{}|{}|{}", device.name, device.pci_address, device.uuid, device.driver_version);
}

bool is_slower(const DeviceInfo& first, const DeviceInfo& second) {
  return std::pair(first.is_gpu, arithmetic_rate(first)) < std::pair(second.is_gpu, arithmetic_rate(second));
}

}  // namespace pulsegrid
