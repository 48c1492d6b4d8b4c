#include "app/bank/coverage.hpp"

#include <complex>

#include "app/bank/bank.hpp"
#include "app/cpu/cpu_backend.hpp"
#include "app/search/simulation.hpp"
#include "common/search/bank_file.hpp"
#include "tests/app/bank/regions.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::test {
namespace {

/// Tries every template that is not hopeless, at frequencies 1/40 of a bin apart.
double exhaustive_loss(const BankRegion& region, const std::vector<Orbit>& bank, const Orbit& signal) {
  const int count = 64 + static_cast<int>(12 * region.duration_s / region.min_period_s);
  double best = 0;
  for (const Orbit& orbit : bank) {
    auto phases = phase_difference(region, signal, orbit, count);
    if (remove_line(phases) > 2.5) continue;
    for (int step = -20; step <= 20; ++step) {
      std::complex<double> sum;
      for (int i = 0; i < count; ++i)
        sum += std::polar(1.0, phases[i] + 2 * std::numbers::pi * step / 40 * i / count);
      best = std::max(best, std::norm(sum) / (count * count));
    }
  }
  return 1 - best;
}

TEST(Coverage, AgreesWithAnExhaustiveOverlap) {
  for (const BankRegion& region : small_regions) {
    const auto bank = build_bank({.region = region}, 1);
    const auto signals = draw_signals(region, 40, 5);
    const auto losses = least_losses(PhaseSpace(region), bank, signals, 2);
    for (std::size_t i = 0; i < signals.size(); ++i) {
      EXPECT_NEAR(std::min(losses[i], max_mismatch),
                  std::min(exhaustive_loss(region, bank, signals[i]), max_mismatch), 0.003)
          << region.duration_s;
    }
  }
}

TEST(Coverage, AgreesWithARealSearchOfInjectedPulsars) {
  Simulation simulation{
      .samples = 1 << 15, .sample_time_s = 2e-3, .pulsar = {.frequency_hz = 25, .power = 2e4, .width = 1}};
  const SearchSettings settings{.max_frequency_hz = 30, .padding = 6, .window_bins = 12'000};
  const BankRegion region{.duration_s = simulation.samples * simulation.sample_time_s,
                          .max_frequency_hz = 25,
                          .min_period_s = 50};
  const auto bank = build_bank({.region = region}, 1);
  ASSERT_GT(bank.size(), 30U);
  const auto signals = draw_signals(region, 150, 1);
  const auto predicted = least_losses(PhaseSpace(region), bank, signals, 1);

  const auto backend = make_cpu_backend(1);
  const auto peak_power = [&](std::span<const Orbit> orbits) {
    CandidateList candidates(PerLevel<float>{2000, 1e9, 1e9, 1e9, 1e9});
    backend->search(orbits, 0, candidates, [](std::size_t) { return true; });
    return std::ranges::max(candidates.hits(), {}, &Hit::sum).sum;
  };
  int covered = 0;
  for (std::size_t i = 0; i < signals.size(); ++i) {
    simulation.seed = i + 1;
    simulation.pulsar.orbit = signals[i];
    backend->load(make_observation(simulate_series(simulation), simulation.sample_time_s, settings, {}));
    const double loss = 1 - peak_power(bank) / peak_power({&signals[i], 1});
    EXPECT_NEAR(loss, predicted[i], 0.06);
    covered += loss < 0.3 ? 1 : 0;
  }
  EXPECT_GE(covered, 128);  // 90%, less two standard errors.
}

TEST(Coverage, OfBrp4sBankIsAsKnown) {
  SKIP_WITHOUT_SHARED_FOLDER();
  const auto bank = read_bank(shared_folder() / "cases/palfa/stochastic_full.bank");
  const Losses losses = measure_coverage({}, bank, 20'000, 1, 2).by_metric;
  // The known figures come from 1,000 signals, and so have errors of 0.014 and 0.009.
  EXPECT_NEAR(losses.coverage(0.2), 0.71, 0.015);
  EXPECT_NEAR(losses.coverage(0.3), 0.90, 0.015);
  EXPECT_NEAR(losses.median(), 0.14, 0.005);
}

TEST(Coverage, CountsNothingForTemplatesOfAnotherRegion) {
  const std::vector<Orbit> bank{{1e-3F, 1e-5F, 0}, {1e30F, 1e6F, 1}, {10, 1, -1e6F}, {700, 100, 2}};
  EXPECT_LT(measure_coverage({}, bank, 1000, 1, 1).by_metric.coverage(max_mismatch), 0.002);
}

}  // namespace
}  // namespace pulsegrid::test
