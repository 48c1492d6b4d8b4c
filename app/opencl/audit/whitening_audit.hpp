#pragma once

#include <array>
#include <complex>

#include "app/opencl/audit/receipts.hpp"
#include "app/opencl/runtime/api.hpp"
#include "app/search/observation.hpp"

namespace pulsegrid::opencl {

/// Follows one bin through a device's whitening, and three samples back out of the spectrum, at a hundredth
/// of the cost of whitening on the host. Call its steps in order, each on an idle queue; they throw
/// wrong_answer.
class WhiteningAudit {
 public:
  /// The work-groups of kernels/inverse_samples.cl.
  static constexpr int inverse_groups = 256;

  WhiteningAudit(const Observation& observation, cl::CommandQueue queue, cl::Buffer spectrum);

  /// Reads what the later steps need of the spectrum as it comes from the transform.
  void read_raw_bins();
  /// This takes the host a few milliseconds and needs no device, which can work meanwhile.
  void check_transform() const;
  /// The spectrum has been flattened and zapped.
  void check_flattened() const;

  [[nodiscard]] cl_uint sample_place() const { return (observation_.shape.samples / 4 - 1) | 1; }
  void check_series(const cl::Buffer& inverse_shares, std::span<const float> series) const;

 private:
  using Bin = std::complex<float>;
  void check_bin(std::string_view what, std::uint32_t bin, Bin expected) const;

  const Observation& observation_;
  cl::CommandQueue queue_;
  cl::Buffer spectrum_;
  std::uint32_t bin_ = 0;
  Bin raw_;
  float median_ = 0;
};

}  // namespace pulsegrid::opencl
