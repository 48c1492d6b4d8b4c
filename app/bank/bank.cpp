#include "app/bank/bank.hpp"

#include <algorithm>
#include <numbers>

#include "app/bank/coverage.hpp"
#include "app/bank/relaxation.hpp"
#include "app/bank/signals.hpp"
#include "common/error.hpp"

namespace pulsegrid {
namespace {

/// Any period would do; this is the line that BRP4's bank begins with.

/// Messenger, Prix and Papa (2009), Phys. Rev. D 79, 104017.
double random_bank_size(const PhaseSpace& space, const BankRequest& request) {
  return -std::log(1 - request.coverage) * metric_volume(space) /
         (4 * std::numbers::pi / 3 * std::pow(request.mismatch, 1.5));
}

/// A region may be a solid, a sheet or a line, each measured here in covering radii.
double stochastic_bank_size(const PhaseSpace& space, const BankRequest& request) {
  const double radius = std::sqrt(-std::log(1 - request.mismatch));
  const EvenOdd extent = space.extent();
  const double volume = metric_volume(space) / (radius * radius * radius);
  const double area = std::numbers::pi * extent.even * extent.odd / (radius * radius);
  const double length = 2 * std::max(extent.even, extent.odd) / radius;
  // The factors are fitted to banks that were built. The largest term all but decides.
  const double blend =
      std::cbrt(std::pow(0.29 * volume, 3) + std::pow(0.3 * area, 3) + std::pow(0.47 * length, 3));
  return blend * request.coverage * (1 + 0.2 * std::log(0.1 / (1 - request.coverage)));
}

double bank_size(const PhaseSpace& space, const BankRequest& request) {
  require_within("the mismatch", request.mismatch, 0.01, max_mismatch);
  require_within("the coverage", request.coverage, 0.1, 0.999);
  return 1 + std::floor(request.method == BankMethod::random ? random_bank_size(space, request)
                                                             : stochastic_bank_size(space, request));
}

}  // namespace

double estimate_bank_size(const BankRequest& request) {
  return bank_size(PhaseSpace(request.region), request);
}

std::vector<Orbit> build_bank(const BankRequest& request, unsigned threads, const BankProgress& on_progress) {
  const PhaseSpace space(request.region);
  const double size = bank_size(space, request);
  if (size > max_built_templates) {
    throw Error(
        ExitCode::bad_input,
        "this region needs about {:.2g} templates, over the limit of {:.0f}; raise the shortest period or "
        "the mismatch, or lower the highest frequency, the companion's mass or the duration",
        size, max_built_templates);
  }
  const auto count = static_cast<std::size_t>(size);
  auto bank = request.method == BankMethod::random
                  ? SignalSource(space, Population::by_metric)
                        .draw_orbits(count, signal_random(request.seed, SignalUse::random_bank))
                  : relaxed_bank(space, request, threads, on_progress);
  bank.front() = no_orbit;
  return bank;
}

std::vector<Orbit> draw_signals(const BankRegion& region, std::size_t count, std::uint32_t seed) {
  const PhaseSpace space(region);
  return SignalSource(space, Population::by_metric)
      .draw_orbits(count, signal_random(seed, SignalUse::injection));
}

double Losses::coverage(double mismatch) const {
  return static_cast<double>(std::ranges::lower_bound(sorted, mismatch) - sorted.begin()) /
         static_cast<double>(sorted.size());
}

Coverage measure_coverage(const BankRegion& region, std::span<const Orbit> bank, std::size_t signals,
                          std::uint32_t seed, unsigned threads) {
  const PhaseSpace space(region);
  const Random random = signal_random(seed, SignalUse::measurement);
  const auto measure = [&](Population population) {
    auto losses =
        least_losses(space, bank, SignalSource(space, population).draw_orbits(signals, random), threads);
    std::ranges::sort(losses);
    return Losses{std::move(losses)};
  };
  return {measure(Population::by_metric), measure(Population::by_period)};
}

}  // namespace pulsegrid
