#pragma once

#include <span>
#include <vector>

#include "app/bank/survey.hpp"

namespace pulsegrid {

/// The templates of a bank in the making. The first has no orbit, and neither moves nor goes.
class Placement {
 public:
  explicit Placement(const PhaseSpace& space) : space_(&space) {}

  [[nodiscard]] std::span<const PhasePoint> points() const { return points_; }
  [[nodiscard]] std::vector<Orbit> orbits() const;

  /// Makes templates of the first `count` signals, but of none within `radius` of an earlier one.
  void add(std::span<const PhasePoint> signals, double count, double radius);

  /// Orders the templates as a Surveyor likes them, and forgets what each is worth.
  void sort();

  /// Moves each template by `step` of the way to the centre of its signals, and notes what it is worth.
  void move(std::span<const Tally> tallies, double step);

  /// Drops the templates that cover least on their own, until that would cost more coverage than `spare`.
  void thin(PerPopulation<double> spare);

 private:
  /// From its tallies, averaged over the last few surveys.
  struct Worth {
    PerPopulation<float> sole{};
    float remote = 0;
    int surveys = 0;
  };

  const PhaseSpace* space_;
  std::vector<PhasePoint> points_{PhasePoint{}};
  std::vector<Worth> worths_{Worth{}};
};

}  // namespace pulsegrid
