#include "common/sifting/sifting.hpp"

#include <cmath>
#include <random>

#include "common/search/significance.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr SearchExtent wide_search{.trials = 1e9, .padding = 3};

ResultRow row_of(double frequency_hz, double power, int harmonics) {
  return {.frequency_hz = frequency_hz,
          .period_s = 1000,
          .sigma = power / std::sqrt(harmonics),
          .harmonics = harmonics};
}

SearchedSeries series_of(std::vector<ResultRow> rows, double dm = 30, const char* observation = "beam") {
  return {.observation = observation, .duration_s = 300, .dispersion_measure = dm, .rows = std::move(rows)};
}

std::vector<Candidate> sifted(const std::vector<SearchedSeries>& series) { return sift(series, wide_search); }

TEST(Significance, MatchesKnownTails) {
  EXPECT_NEAR(log_noise_chance(20, 1, 0), -20, 1e-12);
  EXPECT_NEAR(log_noise_chance(20, 2, 0), std::log(21) - 20, 1e-12);
  EXPECT_NEAR(equivalent_sigma(std::log(2.866515719e-7)), 5, 1e-8);
  EXPECT_EQ(equivalent_sigma(std::log(0.7)), 0);
}

TEST(Significance, IsNotCapped) {
  EXPECT_NEAR(significance_of(row_of(10, 1e6, 1), {}), std::sqrt(2e6), 0.1);
  EXPECT_GT(significance_of(row_of(10, 1.01e6, 16), wide_search),
            significance_of(row_of(10, 1e6, 16), wide_search));
}

TEST(Significance, FallsWithTheTrials) {
  EXPECT_GT(significance_of(row_of(10, 25, 1), {.trials = 1e3}), 5);
  EXPECT_EQ(significance_of(row_of(10, 25, 1), {.trials = 1e11}), 0);
}

TEST(Significance, AllowsForTheScatterOfANarrowWindow) {
  constexpr std::size_t cells = 65;
  constexpr int draws = 20'000;
  constexpr double power = 15;
  std::mt19937 random(1);
  std::exponential_distribution<double> noise;
  double chance = 0;
  for (int draw = 0; draw < draws; ++draw) {
    std::array<double, cells> window{};
    std::ranges::generate(window, [&] { return noise(random); });
    std::nth_element(window.begin(), window.begin() + cells / 2, window.end());
    chance += std::exp(-power * window[cells / 2] / std::log(2)) / draws;
  }
  EXPECT_GT(std::log(chance), -power + 2);
  EXPECT_NEAR(log_noise_chance(power, 1, cells), std::log(chance), 0.3);
}

TEST(Sifting, GroupsHarmonicsAndDms) {
  const auto found =
      sifted({series_of({row_of(31.7, 900, 8), row_of(63.4, 400, 4), row_of(47.55, 200, 8)}, 30),
              series_of({row_of(31.7, 500, 8)}, 20)});
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(found[0].frequency_hz, 31.7);
  EXPECT_EQ(found[0].dispersion_measure, 30);
  EXPECT_EQ(found[0].detections, 4);
  EXPECT_EQ(found[0].dm_curve.size(), 2);
}

TEST(Sifting, KeepsOtherSourcesAndObservationsApart) {
  EXPECT_EQ(sifted({series_of({row_of(31.7, 900, 8), row_of(211.13, 90, 2)})}).size(), 2);
  EXPECT_EQ(
      sifted({series_of({row_of(31.7, 900, 8)}), series_of({row_of(31.7, 900, 8)}, 30, "another")}).size(),
      2);
}

TEST(Sifting, PassesOverASubharmonicThatWinsByChance) {
  EXPECT_EQ(sifted({series_of({row_of(15.85, 930, 16), row_of(31.7, 900, 8)})}).at(0).frequency_hz, 31.7);
}

TEST(Sifting, TakesAFinerFrequencyFromAHigherHarmonic) {
  EXPECT_DOUBLE_EQ(sifted({series_of({row_of(31.7, 900, 8), row_of(126.8016, 200, 2)})}).at(0).frequency_hz,
                   31.7004);
}

TEST(Sifting, InfersAFundamentalBelowTheSearchedBand) {
  const auto found = sifted({series_of({row_of(0.6, 900, 16), row_of(0.9, 700, 16)})});
  ASSERT_EQ(found.size(), 1);
  EXPECT_DOUBLE_EQ(found[0].frequency_hz, 0.3);
}

TEST(Sifting, FlagsInterferenceAndRanksItAfterAFainterPulsar) {
  const auto found = sifted({series_of({row_of(119.97, 5000, 1), row_of(17.3, 2000, 4)}, 0),
                             series_of({row_of(17.3, 1500, 4), row_of(211.13, 90, 2)}, 40)});
  ASSERT_EQ(found.size(), 3);
  EXPECT_EQ(found[0].frequency_hz, 211.13);
  EXPECT_THAT(found[0].flags, IsEmpty());
  EXPECT_THAT(found[1].flags, ElementsAre("mains", "dm0"));
  EXPECT_THAT(found[2].flags, ElementsAre("dm0"));
}

TEST(Sifting, OneSeriesAtDmZeroProvesNothing) {
  EXPECT_THAT(sifted({series_of({row_of(17.3, 2000, 4)}, 0)}).at(0).flags, IsEmpty());
}

}  // namespace
}  // namespace pulsegrid::test
