#include "app/search/demodulation.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "tests/app/support/dice.hpp"
#include "tests/app/support/reference.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::test {
namespace {

std::vector<std::size_t> chosen_samples(const Orbit& orbit, double sample_time_s, std::uint32_t samples) {
  const Demodulation demodulation = make_demodulation(orbit, sample_time_s, samples);
  std::vector<std::size_t> indices(demodulation.length);
  for (std::int32_t i = 0; i < demodulation.length; ++i) {
    indices[i] = std::clamp(std::lround(source_position(demodulation, i)), 0L, samples - 1L);
  }
  return indices;
}

TEST(Demodulation, ChoosesTheSamplesThatANumpyImplementationDoes) {
  struct Known {
    std::uint32_t samples;
    double sample_time_s;
    Orbit orbit;
    std::size_t length, at_a_third, sum_of_all;
  };
  // A narrow orbit, a fast one with negative angles, a wide one, and one that passes 2^24 samples.
  for (const Known& known :
       {Known{1 << 22, 65.476e-6, {1046.6F, 0.0547F, 4.48F}, 4'194'303, 1'398'082, 8'795'266'688'756},
        Known{600'000, 250e-6, {300, 1.5F, -2}, 599'999, 199'433, 177'679'392'142},
        Known{1 << 22, 64e-6, {7200, 8, 0.7F}, 4'194'303, 1'390'889, 8'752'414'515'104},
        Known{17'277'216, 64e-6, {9000, 8, 2.5F}, 17'186'658, 5'756'678, 148'442'275'906'304}}) {
    const auto indices = chosen_samples(known.orbit, known.sample_time_s, known.samples);
    ASSERT_EQ(indices.size(), known.length);
    EXPECT_EQ(indices[known.length / 3], known.at_a_third);
    EXPECT_EQ(std::reduce(indices.begin(), indices.end()), known.sum_of_all);
  }
}

Orbit orbit_at_any_speed(Dice& dice) {
  const double radius = dice.log_between(1e-3, 30);
  const double speed = dice.log_between(1e-4, 0.99);
  return {static_cast<float>(2 * std::numbers::pi * radius / speed), static_cast<float>(radius),
          static_cast<float>(dice.between(-7, 7) * dice.one_of({1, 1, 1000}))};
}

TEST(Demodulation, ChoosesTheSamplesOfTheDefinition) {
  Dice dice(1);
  for (int trial = 0; trial < 40; ++trial) {
    const Orbit orbit = orbit_at_any_speed(dice);
    const double sample_time_s = dice.log_between(2e-5, 2e-3);
    ASSERT_TRUE(chosen_samples(orbit, sample_time_s, 20'000) ==
                reference::source_indices(orbit, sample_time_s, 20'000))
        << "trial " << trial;
  }
}

TEST(Demodulation, TheLengthIsThatOfAPlainWalkBack) {
  Dice dice(2);
  int long_walks = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    const auto samples = static_cast<std::int32_t>(dice.log_between(256, 1 << 26));
    const Orbit orbit = orbit_at_any_speed(dice);
    const Demodulation demodulation = make_demodulation(orbit, dice.log_between(2e-5, 2e-3), samples);
    std::int32_t length = samples - 1;
    while (length > 0 && source_position(demodulation, length) >= samples - 1) --length;
    ASSERT_EQ(demodulation.length, length) << "trial " << trial;
    long_walks += samples - length > 1000 ? 1 : 0;
  }
  EXPECT_GT(long_walks, 100);
}

}  // namespace
}  // namespace pulsegrid::test
