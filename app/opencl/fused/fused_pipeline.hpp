#pragma once

#include <vector>

#include "app/opencl/audit/whitening_audit.hpp"
#include "app/opencl/fused/fused_layout.hpp"
#include "app/opencl/fused/fused_sources.hpp"
#include "app/opencl/rounds.hpp"
#include "app/opencl/runtime/device.hpp"

namespace pulsegrid::opencl {

/// The fused kernels of one shape, bound to the device's buffers.
class FusedPipeline {
 public:
  /// There must be a queue for each lane.
  FusedPipeline(Device& device, std::span<const cl::CommandQueue> queues, const FusedLayout& layout,
                Batching batching);

  [[nodiscard]] std::span<const Lane> lanes() const { return lanes_; }

  /// Leaves the whitened series where the lanes read it, and in `copy`.
  void whiten(const Observation& observation, std::span<float> copy) const;

 private:
  /// What whitening borrows from the first lane.
  struct WhiteningSpace {
    const cl::CommandQueue& queue;
    const cl::Buffer& series;
    const cl::Buffer& first;  ///< Like the next, it has room for the padded series.
    const cl::Buffer& second;
    const cl::Buffer& scratch;  ///< For a few values on their way to the host.
  };

  [[nodiscard]] Lane make_lane(const cl::CommandQueue& queue, std::span<const cl::Buffer> buffers) const;
  /// The spectrum of `padded` real values replaces them; `spare` is overwritten.
  void transform(const cl::Buffer& padded, const cl::Buffer& spare) const;
  /// The two halves of whitening, which meet at the spectrum.
  void flatten(const Observation& observation, const WhiteningSpace& space, WhiteningAudit& audit) const;
  void restore_series(const Observation& observation, const WhiteningSpace& space,
                      const WhiteningAudit& audit, std::span<float> copy) const;
  /// Runs a kernel of whitening on `items` work-items, each as costly as `cost` samples of a pass.
  void run_step(FusedProgram program, const char* name, std::size_t items, double cost,
                const auto&... args) const;

  const Device& device_;
  FusedLayout layout_;
  std::vector<cl::Buffer> buffers_;
  std::vector<Program> programs_;
  std::vector<Lane> lanes_;
};

}  // namespace pulsegrid::opencl
