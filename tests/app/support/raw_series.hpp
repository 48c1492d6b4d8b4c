#pragma once

#include <cstdint>
#include <cstring>
#include <string>

#include "tests/app/support/dice.hpp"

namespace pulsegrid::test {

/// A series file laid out from the format's offsets, without the product's writer.
struct RawSeries {
  std::uint32_t samples = 4096;
  double sample_time_us = 500;
  double scale = 4;

  [[nodiscard]] std::string header() const {
    std::string bytes(1168, '\0');
    std::memcpy(&bytes[0], &sample_time_us, sizeof sample_time_us);
    std::memcpy(&bytes[112], &scale, sizeof scale);
    std::memcpy(&bytes[128], &samples, sizeof samples);
    return bytes.replace(144, 5, "J0000");
  }

  /// With 8-bit samples.
  [[nodiscard]] std::string of_noise(std::uint32_t seed = 1) const {
    Dice dice(seed);
    std::string bytes = header();
    for (std::uint32_t i = 0; i < samples; ++i) bytes.push_back(static_cast<char>(dice.below(256)));
    return bytes;
  }
};

}  // namespace pulsegrid::test
