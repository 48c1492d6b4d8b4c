#include "app/search/harmonics.hpp"

#include <algorithm>
#include <cmath>

#include "app/search/screen.hpp"
#include "tests/app/support/dice.hpp"
#include "tests/app/support/reference.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::test {
namespace {

TEST(Thresholds, AreTheLastFloatsThatNoiseExceedsTooOften) {
  for (const long double false_alarm : {1e-100L, 1e-6L, 0.04L, 0.5L, 0.999L}) {
    for (const std::uint32_t bins : {129U, 6'291'457U, (1U << 27) + 1}) {
      const auto allowed = static_cast<double>(
          false_alarm < 1e-50L ? false_alarm / bins : 1 - std::pow(1 - false_alarm, 1.0L / bins));
      const auto thresholds = noise_thresholds(static_cast<double>(false_alarm), bins);
      for (int level = 0; level < level_count; ++level) {
        SCOPED_TRACE(testing::Message() << false_alarm << " in " << bins << " bins at level " << level);
        const float next = std::nextafter(thresholds[level], 1e9F);
        EXPECT_GE(reference::tail_chance(thresholds[level], 1 << level), allowed);
        EXPECT_LE(reference::tail_chance(next, 1 << level), allowed);
      }
    }
  }
}

TEST(Thresholds, AreZeroWhenEveryAlarmIsWelcome) { EXPECT_THAT(noise_thresholds(1, 1000), testing::Each(0)); }

TEST(Significance, IsMinusTheLogarithmOfTheChanceUpToItsCap) {
  for (int level = 0; level < level_count; ++level) {
    for (const double sum : {0.5, 16.0, 45.0, 300.0, 690.0}) {
      EXPECT_NEAR(significance(sum, level), -std::log10(reference::tail_chance(sum, 1 << level)), 1e-9);
    }
    for (const double sum : {900.0, 1e30}) EXPECT_EQ(significance(sum, level), 320);
  }
}

/// Splits the least sum that is a hit so that all parts but one lose nearly half a grade to rounding.
int stingiest_grades(Dice& dice, const Screen& screen, int level) {
  const auto grade = [&](float power) {
    return static_cast<int>(std::min(255.0F, std::rint(power * screen.scale)));
  };
  float rest = screen.floors[level].sum;
  int total = 0;
  for (int part = 1; part < harmonics_at(level); ++part) {
    const double whole = std::floor(dice.between(0, 0.3) * rest * screen.scale);
    const float power = std::min(rest, static_cast<float>((whole + 0.4999) / screen.scale));
    total += grade(power);
    rest -= power;
  }
  return total + grade(rest);
}

TEST(Screen, NeverRejectsAHit) {
  Dice dice(2);
  for (int trial = 0; trial < 20'000; ++trial) {
    PerLevel<Floor> floors;
    const double usual = dice.log_between(1e-3, 1e6);
    for (Floor& floor : floors)
      floor.sum = static_cast<float>(usual * dice.one_of({0.0, 1.0, 1.0, 1.0, 50.0}) * dice.between(1, 3));
    const Screen screen = make_screen(floors);
    for (int level = 0; level < level_count; ++level) {
      ASSERT_LE(screen.marks[level], 255);
      ASSERT_GE(stingiest_grades(dice, screen, level), screen.marks[level]) << "trial " << trial;
    }
  }
}

TEST(Screen, RejectsSumsWellBelowTheThresholdsOfNoise) {
  const Screen screen = make_screen(CandidateList(noise_thresholds(0.08, 6'291'457)).floors());
  for (int level = 0; level < level_count; ++level) {
    EXPECT_GT(screen.marks[level], 0.95 * screen.floors[level].sum * screen.scale);
  }
}

}  // namespace
}  // namespace pulsegrid::test
