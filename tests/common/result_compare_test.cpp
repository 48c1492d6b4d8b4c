#include "common/search/result_compare.hpp"

#include "tests/support/support.hpp"

namespace pulsegrid::test {
namespace {

using Rows = std::vector<ResultRow>;

/// Scores fall by 1 a row, down to `last_score`.
Rows ranked_rows(int count, double last_score) {
  Rows rows;
  for (int i = 0; i < count; ++i) {
    const double score = last_score + (count - 1 - i);
    rows.push_back({10.0 + i, 600, 0.125, 1, 2.3 * score, score, 1});
  }
  return rows;
}

bool agrees_after(const Rows& rows, const std::function<void(Rows&)>& change) {
  Rows changed = rows;
  change(changed);
  const bool agrees = compare_results(rows, changed).agrees();
  EXPECT_EQ(compare_results(changed, rows).agrees(), agrees);
  return agrees;
}

TEST(ResultCompare, PowersMayDifferByATenthOfAPercent) {
  const Rows rows = ranked_rows(10, 8);
  EXPECT_TRUE(agrees_after(rows, [](Rows& other) { other[3].sigma *= 1.0009; }));
  EXPECT_FALSE(agrees_after(rows, [](Rows& other) { other[3].sigma *= 1.0011; }));
  EXPECT_FALSE(agrees_after(rows, [](Rows& other) { other[3].score *= 1.004; }));

  Rows other = rows;
  other[3].sigma *= 0.9995;
  EXPECT_NEAR(compare_results(rows, other).largest_power_difference, 5e-4, 1e-12);
}

TEST(ResultCompare, AMissingMovedOrRepeatedCandidateDisagrees) {
  const Rows rows = ranked_rows(10, 8);
  EXPECT_FALSE(agrees_after(rows, [](Rows& other) { other.erase(other.begin() + 4); }));
  EXPECT_FALSE(agrees_after(rows, [](Rows& other) { other[4].frequency_hz += 1e-4; }));
  EXPECT_FALSE(agrees_after(rows, [](Rows& other) { other.push_back(other.back()); }));
}

TEST(ResultCompare, OnlyAWeakOrCutOffLastRowMayBeMissing) {
  const auto drop_last = [](Rows& other) { other.pop_back(); };
  EXPECT_TRUE(agrees_after(ranked_rows(10, 8), drop_last));
  EXPECT_TRUE(agrees_after(ranked_rows(100, 50), drop_last));
  EXPECT_FALSE(agrees_after(ranked_rows(10, 50), drop_last));
}

TEST(ResultCompare, AnEmptyResultAgreesOnlyWithAnother) {
  EXPECT_TRUE(compare_results({}, {}).agrees());
  EXPECT_FALSE(compare_results(ranked_rows(1, 8), {}).agrees());
}

TEST(ResultCompare, AFewTiesBetweenTemplatesAreExcusedButNotMany) {
  const auto other_orbit_in = [](int count) {
    return [count](Rows& other) {
      for (int i = 0; i < count; ++i) other[i].period_s = 700;
    };
  };
  EXPECT_TRUE(agrees_after(ranked_rows(100, 8), other_orbit_in(5)));
  EXPECT_FALSE(agrees_after(ranked_rows(100, 8), other_orbit_in(6)));
  EXPECT_FALSE(agrees_after(ranked_rows(10, 8), other_orbit_in(3)));
}

TEST(ResultCompare, SaturatedScoresAreJudgedByPower) {
  const Rows rows = ranked_rows(3, 310);
  EXPECT_TRUE(agrees_after(rows, [](Rows& other) { other[0].score = max_score; }));
  EXPECT_FALSE(agrees_after(rows, [](Rows& other) { other[0].sigma *= 1.01; }));
}

}  // namespace
}  // namespace pulsegrid::test
