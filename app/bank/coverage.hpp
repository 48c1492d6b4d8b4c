#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "app/bank/phase_space.hpp"
#include "common/search/orbit.hpp"

namespace pulsegrid {

/// Finds the fraction of its power that a signal at the region's highest frequency loses to a template, from
/// their overlap at the best trial frequency.
class Overlap {
 public:
  explicit Overlap(const BankRegion& region);

  /// The orbit's part of a signal's phase at a few times, less its best straight line.
  [[nodiscard]] std::vector<double> phase_curve(const Orbit& orbit) const;

  [[nodiscard]] double loss(std::span<const double> signal_curve, const Orbit& trial) const;

 private:
  BankRegion region_;
  std::vector<double> times_;    ///< Gauss-Legendre nodes, from -1 to 1 over the series.
  std::vector<double> weights_;  ///< They add up to 1.
};

/// For each signal, the fraction of its power that the best template loses.
std::vector<double> least_losses(const PhaseSpace& space, std::span<const Orbit> bank,
                                 std::span<const Orbit> signals, unsigned threads);

}  // namespace pulsegrid
