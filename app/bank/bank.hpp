#pragma once

// Template banks: their size, their making and their coverage. docs/banks.md explains the methods.

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "app/bank/region.hpp"
#include "common/search/orbit.hpp"

namespace pulsegrid {

/// The most templates that build_bank() makes.
inline constexpr double max_built_templates = 2e6;
/// Losses are exact up to here. A greater one may be overstated, as far templates are not tried.
inline constexpr double max_mismatch = 0.6;
inline constexpr std::size_t default_coverage_signals = 10'000;

enum class BankMethod { stochastic, random };

struct BankRequest {
  BankRegion region;
  double mismatch = 0.3;  ///< The fraction of its power that a covered signal may lose.
  double coverage = 0.9;  ///< The fraction of signals to cover.
  BankMethod method = BankMethod::stochastic;
  std::uint32_t seed = 1;
};

/// Told the fraction of the work that is done. Returns false to stop it.
using BankProgress = std::function<bool(double done)>;

/// About how many templates build_bank() would make, within a millisecond or so. A bad request is bad input.
double estimate_bank_size(const BankRequest& request);

/// The first template has no orbit. The bank depends on the request alone, not on `threads`. A request for
/// more than max_built_templates is bad input, and being stopped is ExitCode::interrupted.
std::vector<Orbit> build_bank(const BankRequest& request, unsigned threads,
                              const BankProgress& on_progress = {});

/// Random orbits by metric density, which no bank has seen, whatever its seed.
std::vector<Orbit> draw_signals(const BankRegion& region, std::size_t count, std::uint32_t seed);

/// The fractions of their power that fresh signals lose to a bank, in rising order.
struct Losses {
  std::vector<double> sorted;

  [[nodiscard]] double coverage(double mismatch) const;
  [[nodiscard]] double median() const { return sorted[sorted.size() / 2]; }
};

struct Coverage {
  Losses by_metric;  ///< Of signals drawn by metric density.
  Losses by_period;  ///< Of signals drawn evenly in log period, radius and phase.
};

/// Measures any bank by true overlap, on `signals` signals of each kind.
Coverage measure_coverage(const BankRegion& region, std::span<const Orbit> bank, std::size_t signals,
                          std::uint32_t seed, unsigned threads);

}  // namespace pulsegrid
