#include "app/opencl/audit/candidate_audit.hpp"

#include "app/cpu/cpu_backend.hpp"
#include "app/cpu/whitening.hpp"
#include "app/search/simulation.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::test {
namespace {

TEST(CandidateAudit, AcceptsATrueCandidateOfEachLevelAndRefusesOneThatIsSlightlyWrong) {
  const Simulation simulation{.samples = 50'021};
  const auto observation =
      make_observation(simulate_series(simulation), simulation.sample_time_s, {.padding = 3}, {});
  const auto bank = simulate_bank(simulation, 4);
  const auto thresholds = noise_thresholds(0.04, observation.shape.bins());
  CandidateList truth(thresholds);
  const auto cpu = make_cpu_backend(1);
  cpu->load(observation);
  cpu->search(bank, 0, truth, [](std::size_t) { return true; });

  const auto whitened = whiten_on_host(observation, 1);
  const auto confirm = [&](const Hit& hit) {
    CandidateList claimed(thresholds);
    claimed.add(hit);
    opencl::CandidateAudit audit;
    std::ranges::copy(whitened.span(), audit.begin(observation).begin());
    audit.confirm(bank, claimed);
  };
  const auto hits = truth.hits();
  for (std::uint32_t level = 0; level < level_count; ++level) {
    const auto strongest = std::ranges::find(hits, level, &Hit::level);
    ASSERT_NE(strongest, hits.end());
    Hit hit = *strongest;
    EXPECT_NO_THROW(confirm(hit));
    hit.sum *= 1.003F;
    EXPECT_THAT(error_message(ExitCode::device_failed, [&] { confirm(hit); }),
                ::testing::HasSubstr("off by 0.3%"));
  }
}

}  // namespace
}  // namespace pulsegrid::test
