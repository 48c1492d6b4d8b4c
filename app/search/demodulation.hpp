#pragma once

// Undoing an orbit by resampling. Every float operation here is part of the search's definition
// (docs/search.md): one last-place difference moves samples and changes a peak's power by 0.5%.

#include <array>
#include <cstdint>
#include <optional>

#include "common/search/orbit.hpp"

namespace pulsegrid {

inline constexpr float table_two_pi = 6.283185F;
inline constexpr int table_steps = 64;

/// From this sample on a float32 cannot hold every index, so positions are integers.
inline constexpr std::int32_t first_wide_sample = 1 << 24;

/// Delays are clamped to this before they become integers. Any longer one leaves every series.
inline constexpr float max_delay_samples = 0x1p28F;

struct SineTable {
  std::array<float, table_steps + 1> sine;
  std::array<float, table_steps + 1> cosine;
};

const SineTable& sine_table();

/// One template applied to one series. kernels/demodulation.cl declares the same layout.
struct Demodulation {
  float sample_time_s;
  float sample_rate_hz;
  float angular_rate;
  float phase_rad;
  float radius_lt_s;
  float start_delay;    ///< In samples.
  float cubic_weight;   ///< Of the sine's third-order term: a third in wide orbits, otherwise zero.
  std::int32_t length;  ///< The demodulated samples in use.
};

Demodulation make_demodulation(const Orbit& orbit, double sample_time_s, std::uint32_t samples);

/// Where in the input the demodulated sample `i` lies; the nearest input sample is taken.
double source_position(const Demodulation& demodulation, std::int32_t i);

/// The input sample nearest to source_position(first), if it is certain that the demodulated samples up to
/// `last` take the ones that follow it, with none skipped or repeated. It may lie outside the series.
std::optional<std::int32_t> steady_source(const Demodulation& demodulation, std::int32_t first,
                                          std::int32_t last);

}  // namespace pulsegrid
