#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "app/search/shape.hpp"
#include "common/error.hpp"

namespace pulsegrid {

/// Frequencies spoilt by interference, both ends included.
struct Band {
  double low_hz = 0;
  double high_hz = 0;
};

/// A bin of the whitened spectrum and the noise that replaces it. kernels/whiten.cl declares the same layout.
struct ZappedBin {
  std::uint32_t bin = 0;
  float real = 0;
  float imaginary = 0;
};

/// A series with all that a backend needs to whiten it.
struct Observation {
  Shape shape;
  double sample_time_s = 0;
  std::vector<float> samples;     ///< Scaled by a power of two to about 1, which whitening does not notice.
  std::vector<ZappedBin> zapped;  ///< Each bin once, and none that whitening sets to zero.

  /// Of the padded series; a bin is 1 / duration_s() wide.
  [[nodiscard]] double duration_s() const { return shape.padded * sample_time_s; }
};

/// A series that is constant or not finite is bad input.
Observation make_observation(std::vector<float> samples, double sample_time_s, const SearchSettings& settings,
                             std::span<const Band> bands);

/// What a backend throws when a running median is zero.
Error noiseless_series_error();

}  // namespace pulsegrid
