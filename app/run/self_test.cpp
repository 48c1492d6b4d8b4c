#include "app/run/self_test.hpp"

#include "app/cpu/cpu_backend.hpp"
#include "app/run/backends.hpp"
#include "app/search/simulation.hpp"
#include "common/search/result_compare.hpp"

namespace pulsegrid {
namespace {

// A prime length, padding and a zapped band leave no kernel and few edges out.
constexpr SearchSettings test_settings{.max_frequency_hz = 400, .padding = 3, .window_bins = 301};
constexpr Simulation test_simulation{
    .samples = 50'021, .pulsar = {.orbit = {.period_s = 60, .radius_lt_s = 0.03125, .phase_rad = 1}}};
constexpr Band test_band{59.5, 60.5};
constexpr std::size_t test_templates = 8;

std::vector<ResultRow> search_with(Backend& backend, const Observation& observation) {
  const auto bank = simulate_bank(test_simulation, test_templates);
  CandidateList candidates(noise_thresholds(test_settings.false_alarm, observation.shape.bins()));
  backend.load(observation);
  backend.search(bank, 0, candidates, [](std::size_t) { return true; });
  return candidates.rank(bank, observation.duration_s());
}

}  // namespace

void run_self_test(const SearchFlags& flags) {
  const Observation observation = make_observation(
      simulate_series(test_simulation), test_simulation.sample_time_s, test_settings, {&test_band, 1});
  const auto found = search_with(*make_backend(flags), observation);
  const auto expected = search_with(*make_cpu_backend(1), observation);
  const Comparison comparison = compare_results(expected, found);
  if (comparison.agrees()) return;
  throw Error(
      ExitCode::device_failed,
      "the device found {} candidates and the CPU {}, with {} differences and powers off by up to {:.3g}%",
      found.size(), expected.size(), comparison.differences.size(),
      100 * comparison.largest_power_difference);
}

}  // namespace pulsegrid
