#pragma once

// What the rest of the app sees of OpenCL.

#include <memory>
#include <optional>

#include "app/search/backend.hpp"
#include "common/app_interface/app_reports.hpp"

namespace pulsegrid::opencl {

inline constexpr std::uint64_t default_memory_bytes = 512'000'000;

struct DeviceChoice {
  std::optional<unsigned> index;              ///< A DeviceInfo::index; empty for the best device.
  std::optional<std::uint64_t> memory_bytes;  ///< A hard limit. Without one, the default gives way to need.
  /// Use less than the device offers, as a smaller one would.
  std::optional<std::uint64_t> local_memory_bytes;
  std::optional<std::uint64_t> work_group_size;
  bool small_batches = false;  ///< One template at a time, in shorter launches.
};

/// Never throws: what went wrong is in the list.
DeviceList list_devices();

/// Our fused kernels.
std::unique_ptr<Backend> make_fused_backend(const DeviceChoice& choice);

/// Simple kernels around clFFT. It whitens on the host's threads, so it shares no transform with the fused
/// one.
std::unique_ptr<Backend> make_clfft_backend(const DeviceChoice& choice, unsigned threads);

struct MemoryNeed {
  std::uint64_t total_bytes = 0;
  std::uint64_t largest_buffer_bytes = 0;
};

/// The least device memory that the fused backend runs in.
MemoryNeed fused_memory_need(const Shape& shape);

}  // namespace pulsegrid::opencl
