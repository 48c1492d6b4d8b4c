#pragma once

#include <vector>

#include "app/opencl/device.hpp"
#include "app/opencl/fused_layout.hpp"
#include "app/opencl/rounds.hpp"

namespace pulsegrid::opencl {

/// The fused kernels of one shape, bound to the device's buffers.
class FusedPipeline {
 public:
  /// There must be a queue for each lane.
  FusedPipeline(Device& device, std::span<const cl::CommandQueue> queues, const FusedLayout& layout,
                Batching batching);

  [[nodiscard]] std::span<const Lane> lanes() const { return lanes_; }

  /// Leaves the whitened series where the lanes read it.
  void whiten(const Observation& observation) const;

 private:
  [[nodiscard]] Lane make_lane(const cl::CommandQueue& queue, std::span<const cl::Buffer> buffers) const;
  /// The spectrum of `padded` real values replaces them; `spare` is overwritten.
  void transform(const cl::Buffer& padded, const cl::Buffer& spare) const;

  const Device& device_;
  FusedLayout layout_;
  std::vector<cl::Buffer> buffers_;
  std::vector<Program> programs_;
  std::vector<Lane> lanes_;
};

}  // namespace pulsegrid::opencl
