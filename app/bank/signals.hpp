#pragma once

#include <gsl/gsl_randist.h>

#include <cstdint>
#include <memory>
#include <vector>

#include "app/bank/phase_space.hpp"
#include "app/search/random.hpp"

namespace pulsegrid {

/// How signals are spread over a region.
enum class Population {
  by_metric,  ///< Evenly among the orbits that a search can tell apart, which are nearly all tight.
  by_period,  ///< Evenly in log period, radius and phase, which gives wide orbits their share.
};

/// Each use of a seed has its own numbers, so a bank is never measured on the signals that shaped it.
enum class SignalUse : std::uint32_t { injection, measurement, random_bank, shaping };

Random signal_random(std::uint32_t seed, SignalUse use, std::uint64_t batch = 0);

/// The integral of the root of the metric's determinant over the region.
double metric_volume(const PhaseSpace& space);

class SignalSource {
 public:
  SignalSource(const PhaseSpace& space, Population population);

  [[nodiscard]] PhasePoint draw(const Random& random) const;
  [[nodiscard]] std::vector<Orbit> draw_orbits(std::size_t count, const Random& random) const;

 private:
  const PhaseSpace* space_;
  Population population_;
  std::shared_ptr<gsl_ran_discrete_t> layers_;  ///< The chance of each gap between two slices.
};

}  // namespace pulsegrid
