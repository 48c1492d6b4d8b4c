#include "app/opencl/runtime/card_identity.hpp"

#include <optional>

#include "common/hash.hpp"

namespace pulsegrid::opencl {
namespace {

// Of cl_nv_device_attribute_query; Khronos's headers lack them.
constexpr cl_device_info nvidia_pci_bus = 0x4008;
constexpr cl_device_info nvidia_pci_slot = 0x4009;
constexpr cl_device_info nvidia_pci_domain = 0x400A;

/// Of cl_amd_device_attribute_query, whose answer ends in the bus, the device and the function.
constexpr cl_device_info amd_topology = 0x4037;
using AmdTopology = std::array<unsigned char, 24>;

template <typename T>
std::optional<T> ask(const cl::Device& device, cl_device_info name) {
  T value{};
  if (clGetDeviceInfo(device(), name, sizeof value, &value, nullptr) != CL_SUCCESS) return std::nullopt;
  return value;
}

std::optional<cl_device_pci_bus_info_khr> pci_place(const cl::Device& device, const DeviceInfo& info) {
  const auto has = [&](const char* extension) {
    return info.extensions.find(extension) != std::string::npos;
  };
  if (has("cl_khr_pci_bus_info")) return ask<cl_device_pci_bus_info_khr>(device, CL_DEVICE_PCI_BUS_INFO_KHR);
  if (has("cl_nv_device_attribute_query")) {
    const auto bus = ask<cl_uint>(device, nvidia_pci_bus);
    const cl_uint slot = ask<cl_uint>(device, nvidia_pci_slot).value_or(0);
    if (bus) return {{ask<cl_uint>(device, nvidia_pci_domain).value_or(0), *bus, slot >> 3, slot & 7}};
  }
  if (has("cl_amd_device_attribute_query")) {
    if (const auto place = ask<AmdTopology>(device, amd_topology))
      return {{0, (*place)[21], (*place)[22], (*place)[23]}};
  }
  return std::nullopt;
}

}  // namespace

void identify_card(const cl::Device& device, DeviceInfo& info) {
  if (const auto place = pci_place(device, info)) {
    info.pci_address = fmt::format("{:04x}:{:02x}:{:02x}.{:x}", place->pci_domain, place->pci_bus,
                                   place->pci_device, place->pci_function);
  }
  if (info.extensions.find("cl_khr_device_uuid") == std::string::npos) return;
  using Uuid = std::array<char, CL_UUID_SIZE_KHR>;
  const Uuid uuid = ask<Uuid>(device, CL_DEVICE_UUID_KHR).value_or(Uuid{});
  if (uuid != Uuid{}) info.uuid = to_hex({uuid.data(), uuid.size()});
}

}  // namespace pulsegrid::opencl
