#include "app/search/candidates.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <set>

#include "app/search/work_ledger.hpp"
#include "tests/app/support/dice.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::FieldsAre;

constexpr PerLevel<float> flat_thresholds{10, 10, 10, 10, 10};

CandidateList list_of(const std::vector<Hit>& hits) {
  CandidateList list(flat_thresholds);
  for (const Hit& hit : hits) list.add(hit);
  return list;
}

std::vector<Hit> strongest_by_sorting(std::vector<Hit> hits) {
  std::ranges::sort(hits, {}, [](const Hit& hit) {
    return std::tuple(hit.level, -hit.sum, -std::int64_t{hit.bin}, hit.orbit);
  });
  std::map<std::uint32_t, std::set<std::uint32_t>> bins;
  std::vector<Hit> kept;
  for (const Hit& hit : hits) {
    if (hit.sum > 10 && bins[hit.level].size() < 100 && bins[hit.level].insert(hit.bin).second)
      kept.push_back(hit);
  }
  return kept;
}

TEST(CandidateList, KeepsTheSameHitsWhateverTheirOrderRepeatsAndTies) {
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    Dice dice(seed);
    const std::uint32_t distinct_sums = dice.one_of({3, 8, 1000});
    std::vector<Hit> hits(dice.one_of({300, 4000}));
    for (Hit& hit : hits) {
      hit = {static_cast<float>(9 + dice.below(distinct_sums)), dice.below(400), dice.below(5),
             dice.below(6)};
    }
    const auto expected = strongest_by_sorting(hits);
    for (int order = 0; order < 3; ++order) {
      ASSERT_EQ(list_of(hits).hits(), expected) << "seed " << seed;
      hits.push_back(hits[dice.below(hits.size())]);
      std::ranges::shuffle(hits, std::mt19937(seed + order));
    }
  }
}

TEST(CandidateList, ASumMustExceedItsThreshold) {
  const Hit above{std::nextafter(10.0F, 11.0F), 8, 0, 0};
  EXPECT_THAT(list_of({{10, 7, 0, 0}, above}).hits(), ElementsAre(above));
}

TEST(CandidateList, RanksByScoreThenSigmaThenBinAndNamesEachBinOnce) {
  const std::vector<Orbit> bank{{100, 1, 2}, {200, 3, 4}};
  const auto list = list_of({{30, 5, 0, 0}, {32, 5, 2, 1}, {30, 6, 0, 1}, {4000, 7, 4, 0}, {2000, 8, 0, 0}});
  const auto score = DoubleNear(30 / std::log(10), 1e-9);
  EXPECT_THAT(list.rank(bank, 2),
              ElementsAre(FieldsAre(4, 100, 1, 2, 2000, 320, 1), FieldsAre(3.5, 100, 1, 2, 1000, 320, 16),
                          FieldsAre(3, 200, 3, 4, 30, score, 1), FieldsAre(2.5, 100, 1, 2, 30, score, 1)));
}

TEST(CandidateList, BrokenArithmeticIsADeviceFailure) {
  for (const Hit& hit : {Hit{NAN, 1, 0, 6}, Hit{INFINITY, 1, 0, 6}, Hit{20, 1, 5, 6}}) {
    EXPECT_THAT(error_message(ExitCode::device_failed, [&] { list_of({hit}); }),
                testing::HasSubstr("template 7"));
  }
}

TEST(WorkLedger, IsDoneOnlyUpToTheEarliestUnfinishedTemplate) {
  WorkLedger ledger(2, 10);
  const auto first = ledger.take(3).value();
  ledger.finish(ledger.take(3).value());
  EXPECT_EQ(ledger.done(), 2U);
  ledger.hand_back(first);
  ledger.finish(ledger.take(2).value());
  EXPECT_EQ(ledger.done(), 4U);
  ledger.finish(ledger.take(9).value());
  EXPECT_EQ(ledger.done(), 8U);
  ledger.finish(ledger.take(9).value());
  EXPECT_EQ(ledger.done(), 10U);
  EXPECT_FALSE(ledger.take(1));
}

}  // namespace
}  // namespace pulsegrid::test
