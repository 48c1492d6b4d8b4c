#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "app/search/backend.hpp"
#include "app/search/simulation.hpp"

namespace pulsegrid::test {

/// All the inputs of one search.
struct Trial {
  std::vector<float> samples;
  double sample_time_s = 0;
  SearchSettings settings;
  std::vector<Band> bands;
  std::vector<Orbit> bank;

  [[nodiscard]] Observation observation() const;
  [[nodiscard]] std::string describe() const;
};

/// PoCL takes seconds to compile each shape, so every test that can uses these sizes and settings.
inline constexpr SearchSettings usual_settings{.max_frequency_hz = 400, .padding = 3, .window_bins = 301};
inline constexpr Simulation usual_simulation{
    .samples = 50'021, .pulsar = {.orbit = {.period_s = 60, .radius_lt_s = 0.03125, .phase_rad = 1}}};

Trial make_trial(const Simulation& simulation = usual_simulation, std::size_t templates = 12);

/// Lengths that are prime, powers of two or multiples of 3, 5 and 7, with any padding, window, zap list, bank
/// and flags.
Trial random_trial(std::uint32_t seed);

/// A list with the trial's thresholds and no hits yet.
CandidateList empty_candidates(const Trial& trial);

std::vector<ResultRow> search(Backend& backend, const Trial& trial);

}  // namespace pulsegrid::test
