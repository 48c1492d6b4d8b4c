#pragma once

#include <cstdint>

namespace pulsegrid {

/// The flags that change a search's answer.
struct SearchSettings {
  double max_frequency_hz = 250;     ///< -f
  double false_alarm = 0.04;         ///< -A, a probability per spectrum
  double padding = 1;                ///< -P
  std::uint32_t window_bins = 1000;  ///< -B, the running median's window
};

}  // namespace pulsegrid
