#include "tests/app/backends/backend_fixture.hpp"

namespace pulsegrid::test {
namespace {

class EveryBackend : public testing::TestWithParam<std::string> {
 protected:
  std::unique_ptr<Backend> backend_ = backend_named(GetParam());
};

TEST_P(EveryBackend, MatchesTheReferenceOnRandomTrials) {
  const unsigned affordable = GetParam() == "cpu" ? 100 : 3;
  expect_reference_results(*backend_, number_from_environment("PULSEGRID_TEST_CASES").value_or(affordable));
}

TEST_P(EveryBackend, FindsAnInjectedPulsarInItsOrbit) {
  const SimulatedPulsar& pulsar = usual_simulation.pulsar;
  const Trial trial = make_trial();
  const auto rows = search(*backend_, trial);
  ASSERT_FALSE(rows.empty());
  EXPECT_NEAR(rows[0].frequency_hz, pulsar.frequency_hz, 1 / trial.observation().duration_s());
  EXPECT_EQ(rows[0].period_s, pulsar.orbit.period_s);
  EXPECT_EQ(rows[0].radius_lt_s, pulsar.orbit.radius_lt_s);
  EXPECT_GT(rows[0].score, 30);
}

TEST_P(EveryBackend, StaysQuietOnNoiseAfterAPulsar) {
  Simulation noise = usual_simulation;
  noise.pulsar.power = 0;
  Trial trial = make_trial(noise);
  trial.settings.false_alarm = 1e-4;
  EXPECT_FALSE(search(*backend_, make_trial()).empty());
  EXPECT_THAT(search(*backend_, trial), testing::IsEmpty());
}

TEST_P(EveryBackend, LosesNothingWhenEverySumIsAHit) {
  Trial trial = make_trial();
  trial.settings.false_alarm = 1;
  EXPECT_TRUE(matches_reference(*backend_, trial));
}

TEST_P(EveryBackend, LosesNothingBesideAVeryBrightPulsar) {
  Simulation bright = usual_simulation;
  bright.pulsar.power = 1e6;
  bright.pulsar.width = 0.03;
  bright.pulsar.frequency_hz = 31.7;
  EXPECT_TRUE(matches_reference(*backend_, make_trial(bright, 40)));
}

TEST_P(EveryBackend, CreditsTheFirstOfManyEqualTemplates) {
  Trial trial = make_trial(usual_simulation, 1);
  trial.settings.false_alarm = 1;
  const auto alone = search(*backend_, trial);
  trial.bank.resize(150, trial.bank[0]);
  CandidateList candidates = empty_candidates(trial);
  backend_->search(trial.bank, 0, candidates, [](std::size_t) { return true; });
  EXPECT_THAT(candidates.hits(), testing::Each(testing::Field(&Hit::orbit, 0)));
  EXPECT_EQ(candidates.rank(trial.bank, trial.observation().duration_s()), alone);
}

TEST_P(EveryBackend, GivesTheSameBitsOnEveryRunAndForAnyThreads) {
  Trial trial = make_trial(usual_simulation, 40);
  trial.settings.false_alarm = 0.999;
  const auto rows = search(*backend_, trial);
  ASSERT_EQ(rows.size(), max_result_rows);
  EXPECT_EQ(search(*backend_, trial), rows);
  for (const unsigned threads : {1, 3, 8}) {
    backend_.reset();
    backend_ = backend_named(GetParam(), threads);
    EXPECT_EQ(search(*backend_, trial), rows) << threads << " threads";
  }
}

TEST_P(EveryBackend, StopsWhereEveryBackendCanResume) {
  Trial trial = make_trial(usual_simulation, 100);
  trial.settings.false_alarm = 0.999;
  const Observation observation = trial.observation();
  CandidateList saved = empty_candidates(trial);
  std::size_t saved_done = 0;
  CandidateList running = saved;
  backend_->load(observation);
  backend_->search(trial.bank, 0, running, [&](std::size_t done) {
    EXPECT_EQ(saved_done, 0U) << "it went on after being stopped";
    saved = running;
    saved_done = done;
    return done == 0;
  });
  ASSERT_GT(saved_done, 0U);
  backend_.reset();

  const auto expected = reference::search(trial);
  for (const char* name : {"cpu", "opencl", "clfft"}) {
    const auto next = backend_named(name);
    CandidateList candidates = saved;
    next->load(observation);
    next->search(trial.bank, saved_done, candidates, [&](std::size_t done) { return done >= saved_done; });
    EXPECT_TRUE(agree(expected, candidates.rank(trial.bank, observation.duration_s()))) << name;
  }
}

INSTANTIATE_TEST_SUITE_P(, EveryBackend, testing::Values("cpu", "opencl", "clfft"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace pulsegrid::test
