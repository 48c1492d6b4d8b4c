#pragma once

// One bin of a transform, summed directly: the host's way to check a device without a transform of its own.

#include <complex>
#include <cstdint>
#include <span>

#include "app/cpu/steps.hpp"

namespace pulsegrid::opencl {

/// Of samples that are padded with zeros to `padded`.
std::complex<double> fourier_sum(std::span<const float> samples, std::uint32_t bin, std::uint32_t padded);

/// Of the samples that cpu::resample left in a workspace, less their mean.
std::complex<double> fourier_sum(const cpu::Plan& plan, const cpu::Workspace& space, float mean,
                                 std::uint32_t bin);

}  // namespace pulsegrid::opencl
