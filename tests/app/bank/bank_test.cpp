#include "app/bank/bank.hpp"

#include "tests/app/bank/regions.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::test {
namespace {

using testing::HasSubstr;

void expect_just_enough(const BankRequest& request) {
  SCOPED_TRACE(
      fmt::format("{} s, {} under {}", request.region.duration_s, request.coverage, request.mismatch));
  const auto bank = build_bank(request, 1);
  EXPECT_EQ(bank.front(), no_orbit);
  EXPECT_EQ(std::ranges::count(bank, 0.0F, &Orbit::radius_lt_s), 1);
  const Coverage coverage = measure_coverage(request.region, bank, 20'000, request.seed, 1);
  const double least =
      std::min(coverage.by_metric.coverage(request.mismatch), coverage.by_period.coverage(request.mismatch));
  const auto size = static_cast<double>(bank.size());
  EXPECT_GE(least, request.coverage);
  EXPECT_LE(least, request.coverage + 0.03 + 1 / size);
  EXPECT_NEAR(estimate_bank_size(request), size, 0.4 * size + 1);
}

TEST(Bank, JustMeetsTheRequestInAnyRegion) {
  for (const BankRegion& region : small_regions) expect_just_enough({.region = region});
}

TEST(Bank, JustMeetsAnyRequest) {
  for (const auto& [mismatch, coverage] : {std::pair{0.03, 0.9}, {0.6, 0.9}, {0.2, 0.3}, {0.3, 0.99}}) {
    expect_just_enough(
        {.region = {.duration_s = 120}, .mismatch = mismatch, .coverage = coverage, .seed = 7});
  }
}

TEST(Bank, CoversBrp4sRegionWithFewerTemplatesAndLeavesNoWideOrbitOut) {
  const auto bank = build_bank({}, 2);
  EXPECT_LE(bank.size(), 4000U);
  const Losses losses = measure_coverage({}, bank, 20'000, 1, 2).by_metric;
  EXPECT_GE(losses.coverage(0.3), 0.9);
  EXPECT_GE(losses.coverage(0.5), 0.98);
  for (int doublings = 1; doublings < 11; ++doublings) {
    const double period_s = 660 << doublings;
    const BankRegion octave{.min_period_s = period_s, .max_period_s = 2 * period_s};
    EXPECT_GE(measure_coverage(octave, bank, 1000, 1, 1).by_period.coverage(0.3), 0.9) << period_s;
  }
}

TEST(Bank, OfAShortSeriesNeedsNoOrbit) {
  EXPECT_THAT(build_bank({.region = {.duration_s = 10}}, 1), testing::ElementsAre(no_orbit));
}

TEST(Bank, DependsOnTheSeedAndNotOnTheThreads) {
  for (const BankMethod method : {BankMethod::stochastic, BankMethod::random}) {
    BankRequest request{.region = {.duration_s = 200}, .method = method};
    const auto bank = build_bank(request, 1);
    EXPECT_EQ(build_bank(request, 5), bank);
    request.seed = 0;
    EXPECT_NE(build_bank(request, 1), bank);
  }
}

TEST(Bank, RandomOneHasThePublishedSize) {
  const auto bank = build_bank(
      {.region = {.duration_s = 270, .max_period_s = 2700}, .mismatch = 0.2, .method = BankMethod::random},
      1);
  EXPECT_NEAR(static_cast<double>(bank.size()), 12'911, 0.03 * 12'911);
  EXPECT_EQ(bank.front(), no_orbit);
}

TEST(Bank, ReportsProgressAndStops) {
  double last = 0;
  const auto stop_early = [&](double done) {
    EXPECT_GE(done, last);
    last = done;
    return done < 0.1;
  };
  error_message(ExitCode::interrupted, [&] { build_bank({}, 2, stop_early); });
  EXPECT_LT(last, 0.2);
}

TEST(Bank, RefusesAnAbsurdRegionWithItsSize) {
  EXPECT_THAT(error_message(ExitCode::bad_input, [] { build_bank({.region = {.duration_s = 3600}}, 1); }),
              testing::ContainsRegex("about [0-9.]+e\\+09 templates.*raise the shortest period"));
}

TEST(Bank, NamesWhatIsWrongWithARequest) {
  const std::vector<std::pair<BankRequest, std::string>> cases{
      {{.region = {.duration_s = 0}}, "duration"},
      {{.region = {.max_frequency_hz = NAN}}, "frequency"},
      {{.region = {.max_period_s = 45}}, "must exceed the shortest"},
      {{.region = {.min_period_s = 0.5}}, "shortest period in seconds must be from 1"},
      {{.region = {.duration_s = 2000, .min_period_s = 1}}, "more than 1000 orbits"},
      {{.region = {.duration_s = 1, .min_period_s = 1, .max_companion_mass = 1000}},
       "over the limit of 0.1 c"},
      {{.region = {.max_companion_mass = -1}}, "companion"},
      {{.region = {.alpha = 2}}, "alpha"},
      {{.mismatch = 30}, "mismatch"},
      {{.coverage = 1}, "coverage"}};
  for (const auto& bad : cases) {
    EXPECT_THAT(error_message(ExitCode::bad_input, [&] { build_bank(bad.first, 1); }), HasSubstr(bad.second));
  }
}

}  // namespace
}  // namespace pulsegrid::test
