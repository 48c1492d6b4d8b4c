// Seeded searches on a driver with random faults. PULSEGRID_TEST_CASES says how many, and PULSEGRID_TEST_SEED
// the first seed.

#include "tests/app/support/dice.hpp"
#include "tests/app/support/environment.hpp"
#include "tests/wrapper/faulty_search.hpp"

namespace pulsegrid::test {
namespace {

fake::Fault random_fault(Dice& dice) {
  using enum fake::Action;
  struct Place {
    const char* name;
    unsigned visits;  ///< About, in a search.
    unsigned output = 0;
  };
  fake::Fault fault{.action = dice.one_of({segfault, segfault_in_thread, abort, fail, fail, lose_device, skip,
                                           skip, scale, scale, scale, scale, scale}),
                    .lasting = dice.below(3) == 0,
                    .processes = dice.one_of({1U, 1U, 1U, 2U, 3U, 0U}),
                    .status = dice.one_of({-5, -5, -5, -36, -4}),
                    .factor = dice.one_of({0.0, 0.0, 0.995, 1.005, 1.1})};
  if (dice.below(40) == 0) fault.action = hang, fault.processes = 1;
  const Place place = dice.one_of<Place>({{"pad", 3, 1},
                                          {"take_power", 3, 1},
                                          {"flatten", 3, 1},
                                          {"zap", 3, 2},
                                          {"unfold", 3, 1},
                                          {"take_series", 3, 1},
                                          {"columns", 9, 0},
                                          {"columns", 9, 1},
                                          {"mean", 3, 0},
                                          {"rows", 9, 2},
                                          {"rows", 9, 3},
                                          {"pool", 3, 1},
                                          {"screen", 3, 2},
                                          {"screen", 3, 3},
                                          {"clEnqueueNDRangeKernel", 50, 1},
                                          {"clEnqueueReadBuffer", 24},
                                          {"clEnqueueWriteBuffer", 15},
                                          {"clFlush", 20}});
  fault.at = place.name;
  fault.nth = 1 + dice.below(place.visits);
  fault.output = place.output;
  return fault;
}

TEST(FaultCampaign, LosesNoFinishedSeriesAndWritesNoWrongResult) {
  constexpr std::size_t series = 3;
  const FaultySearch search(series);
  const unsigned first_seed = number_from_environment("PULSEGRID_TEST_SEED").value_or(1);
  const unsigned runs = number_from_environment("PULSEGRID_TEST_CASES").value_or(8);
  std::map<std::string, int> tally;
  for (unsigned seed = first_seed; seed < first_seed + runs; ++seed) {
    Dice dice(seed);
    fake::Setup setup;
    for (auto count = 1 + dice.below(3); count > 0; --count) setup.faults.push_back(random_fault(dice));
    std::vector<std::string> flags{"--hang-limit", "2", "--checkpoint-interval", dice.one_of({"0", "10"})};
    if (dice.below(3) == 0) flags.emplace_back("--small-batches");

    const FakeDrivers drivers;
    drivers.install("card", setup);
    search.clear();
    const auto run = search.run(drivers.environment(), flags);
    SCOPED_TRACE(fmt::format("seed {}: {}\n{}", seed, to_text(setup), run.errors));
    const std::size_t results = search.right_results();
    for (std::size_t i = 0; i < series; ++i)
      EXPECT_EQ(FaultySearch::times_finished(run, i), i < results ? 1U : 0U);
    if (run.status.succeeded()) {
      EXPECT_EQ(results, series);
    } else {
      EXPECT_THAT(run.errors, ::testing::HasSubstr("too little memory: the search needs"));
    }
    for (const char* sign :
         {"restarting", "wrong answer", "crash in", "hang in", "by clfft", "by cpu", "too little memory"}) {
      tally[sign] += run.errors.find(sign) != std::string::npos ? 1 : 0;
    }
  }
  for (const auto& [sign, count] : tally) fmt::print("{} of {} runs logged \"{}\"\n", count, runs, sign);
  EXPECT_GT(tally["restarting"], 0);
}

}  // namespace
}  // namespace pulsegrid::test
