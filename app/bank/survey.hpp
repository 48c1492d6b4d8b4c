#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "app/bank/signals.hpp"

namespace pulsegrid {

/// A value for each Population.
template <typename T>
using PerPopulation = std::array<T, 2>;

/// What the signals nearest to one template say of it.
struct Tally {
  double weight = 0;
  EvenOdd shift;                ///< The weighted sum of their offsets in length.
  EvenOdd leverage;             ///< The weighted sum of their squared lengths,
  EvenOdd turn;                 ///< and of those times their offsets in angle.
  PerPopulation<float> sole{};  ///< The fraction of all signals that no other template covers.
};

struct Survey {
  std::vector<Tally> tallies;  ///< One for each template.
  PerPopulation<double> coverage{};
  PerPopulation<std::vector<PhasePoint>> missed;  ///< Some signals that no template covers.
};

/// Throws fresh signals at a bank. The results depend on the seed and the calls so far, not on the threads.
class Surveyor {
 public:
  Surveyor(const PhaseSpace& space, std::uint32_t seed, unsigned threads);

  /// A template covers the signals within `radius`.
  Survey survey(std::span<const PhasePoint> templates, double radius, std::size_t signals);

  std::vector<Orbit> draw_orbits(Population population, std::size_t count);

 private:
  const PhaseSpace* space_;
  PerPopulation<SignalSource> sources_;
  std::uint32_t seed_;
  unsigned threads_;
  std::uint64_t batches_ = 0;
};

}  // namespace pulsegrid
