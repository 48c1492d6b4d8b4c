#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "app/bank/neighbours.hpp"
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
  float remote = 0;             ///< The fraction, of either kind, that no other template even comes near.
};

struct Survey {
  std::vector<Tally> tallies;  ///< One for each template.
  PerPopulation<double> coverage{};
  PerPopulation<std::vector<PhasePoint>> missed;  ///< Some signals that no template covers, in random order.
};

/// Throws fresh signals at a bank. The results depend on the seed and the calls so far, not on the threads.
class Surveyor {
 public:
  /// `heartbeat` is called now and then, and may throw.
  Surveyor(const PhaseSpace& space, std::uint32_t seed, unsigned threads, std::function<void()> heartbeat);

  /// A template covers the signals within `radius`. It is quickest with templates in order of even length.
  Survey survey(std::span<const PhasePoint> templates, double radius, std::size_t signals);

  /// By metric density.
  std::vector<Orbit> draw_orbits(std::size_t count);

 private:
  struct Encounter {
    PhasePoint signal;
    std::uint32_t population = 0;
    std::uint32_t nearest = 0;
    float squared = 0;  ///< The distance to that template, in squared radii.
    float next_squared = 0;
  };

  Random next_random();
  void draw(std::size_t batches);
  void sort_into_strips();
  void meet(const Neighbours& neighbours, double radius);

  const PhaseSpace* space_;
  PerPopulation<SignalSource> sources_;
  std::uint32_t seed_;
  unsigned threads_;
  std::function<void()> heartbeat_;
  std::uint64_t batches_drawn_ = 0;
  std::vector<Encounter> encounters_;
  std::vector<Encounter> unsorted_;
};

}  // namespace pulsegrid
