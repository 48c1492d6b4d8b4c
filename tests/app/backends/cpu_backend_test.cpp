#include <hwy/targets.h>

#include "tests/app/backends/backend_fixture.hpp"

namespace pulsegrid::test {
namespace {

TEST(CpuBackend, MatchesTheReferenceWithEveryInstructionSet) {
  const auto targets = hwy::SupportedAndGeneratedTargets();
  ASSERT_FALSE(targets.empty());
  for (const auto target : targets) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    expect_reference_results(*backend_named("cpu"), 12);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(CpuBackend, KeepsThePowerOfAFastPulsarInAWideOrbitOverALongSeries) {
  // 400 Hz falls on a bin, and so wide a window measures the noise to half a percent.
  const SimulatedPulsar pulsar{.frequency_hz = 400, .orbit = {7200, 8, 0.7F}, .power = 2000, .width = 1};
  Trial trial = make_trial({.samples = 20'000'000, .sample_time_s = 64e-6, .pulsar = pulsar}, 1);
  trial.settings = {.max_frequency_hz = 410, .window_bins = 100'001};
  const double exact = reference::exact_power(trial, pulsar.orbit, pulsar.frequency_hz);
  ASSERT_NEAR(exact, pulsar.power, 0.1 * pulsar.power);

  const auto rows = search(*backend_named("cpu"), trial);
  ASSERT_FALSE(rows.empty());
  EXPECT_DOUBLE_EQ(rows[0].frequency_hz, pulsar.frequency_hz);
  EXPECT_EQ(rows[0].harmonics, 1);
  EXPECT_NEAR(rows[0].sigma / exact, 1, 0.05);
}

}  // namespace
}  // namespace pulsegrid::test
