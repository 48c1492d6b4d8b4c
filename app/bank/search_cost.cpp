#include "app/bank/search_cost.hpp"

#include <gsl/gsl_randist.h>

#include <algorithm>
#include <vector>

#include "app/search/parallel.hpp"
#include "app/search/random.hpp"
#include "common/stopwatch.hpp"

namespace pulsegrid {
namespace {

constexpr double long_enough_s = 0.2;

Observation noise_observation(std::uint32_t samples, double sample_time_s, const SearchSettings& settings) {
  const Random random = make_random(1);
  std::vector<float> noise(samples);
  for (float& sample : noise) sample = static_cast<float>(gsl_ran_gaussian_ziggurat(random.get(), 1));
  return make_observation(std::move(noise), sample_time_s, settings, {});
}

}  // namespace

SearchCost time_search(Backend& backend, std::span<const Orbit> bank, std::uint32_t samples,
                       double sample_time_s, const SearchSettings& settings) {
  const Observation observation = noise_observation(samples, sample_time_s, settings);
  const Stopwatch loading;
  backend.load(observation);
  SearchCost cost{.backend = backend.description(), .whitening_s = loading.elapsed_s()};

  CandidateList candidates(noise_thresholds(settings.false_alarm, observation.shape.bins()));
  const auto time_templates = [&](std::size_t count) {
    std::vector<Orbit> some(count);
    for (std::size_t i = 0; i < count; ++i) some[i] = bank[i * bank.size() / count];
    const Stopwatch searching;
    backend.search(some, 0, candidates, [](std::size_t) { return true; });
    return searching.elapsed_s();
  };
  // The first search allocates memory and tunes itself, which a long one does only once.
  std::size_t count = std::min<std::size_t>(available_cores(), bank.size());
  time_templates(count);
  double time_s = time_templates(count);
  while (time_s < long_enough_s && count < bank.size()) {
    count = std::min(count * (time_s < long_enough_s / 4 ? 4 : 2), bank.size());
    time_s = time_templates(count);
  }
  cost.template_s = time_s / static_cast<double>(count);
  cost.total_s = cost.whitening_s + cost.template_s * static_cast<double>(bank.size());
  return cost;
}

}  // namespace pulsegrid
