#include "wrapper/supervision/hang_watch.hpp"

#include <gtest/gtest.h>

namespace pulsegrid::test {
namespace {

/// Two series of 100 templates, and a limit of 60 s.
class HangWatching : public ::testing::Test {
 protected:
  void report(std::uint64_t done) { watch_.note_progress({.templates_done = done, .templates_total = 200}); }

  bool is_hung_after(int seconds) {
    for (int look = 0; look < 20 * seconds; ++look) watch_.pass_time(0.05);
    return watch_.is_hung();
  }

  wrapper::HangWatch watch_{60, 2};
};

TEST_F(HangWatching, ReportsOfTheSameCountAreNoProgress) {
  report(0);
  report(1);
  EXPECT_FALSE(is_hung_after(59));
  report(1);
  EXPECT_TRUE(is_hung_after(2));
}

TEST_F(HangWatching, EachSeriesGetsTimeToCompileAndWhiten) {
  report(40);
  EXPECT_FALSE(is_hung_after(100));
  report(41);
  report(100);
  EXPECT_FALSE(is_hung_after(599));
  EXPECT_TRUE(is_hung_after(2));
}

TEST_F(HangWatching, ASlowDeviceIsJudgedByItsOwnSpeed) {
  report(0);
  report(1);
  EXPECT_FALSE(is_hung_after(30));
  report(2);
  EXPECT_FALSE(is_hung_after(590));
  EXPECT_TRUE(is_hung_after(20));
}

TEST_F(HangWatching, AFrozenWrapperOrAJumpingClockIsNoHang) {
  report(0);
  report(1);
  watch_.pass_time(86'400);
  watch_.pass_time(-86'400);
  EXPECT_FALSE(is_hung_after(59));
  EXPECT_TRUE(is_hung_after(2));
}

}  // namespace
}  // namespace pulsegrid::test
