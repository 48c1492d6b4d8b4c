#include "common/protocol/names.hpp"

#include <algorithm>

namespace pulsegrid::protocol {

const GpuVendor* find_gpu_vendor(std::string_view type) {
  const auto* const found = std::ranges::find(gpu_vendors, type, &GpuVendor::type);
  return found == gpu_vendors.end() ? nullptr : found;
}

const GpuVendor* find_gpu_vendor(std::uint32_t pci_id) {
  const auto* const found = std::ranges::find(gpu_vendors, pci_id, &GpuVendor::pci_id);
  return found == gpu_vendors.end() ? nullptr : found;
}

bool is_safe_file_name(std::string_view name) {
  constexpr std::size_t max_length = 200;  // Leaves room for suffixes within the file system's 255.
  constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+=,.-";
  return !name.empty() && name.size() <= max_length && name.front() != '.' && name.front() != '-' &&
         name.find_first_not_of(allowed) == std::string_view::npos &&
         name.find("..") == std::string_view::npos;
}

}  // namespace pulsegrid::protocol
