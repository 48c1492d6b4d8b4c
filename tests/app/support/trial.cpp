#include "tests/app/support/trial.hpp"

#include <fmt/format.h>

#include <numbers>

#include "common/app_interface/search_flags.hpp"
#include "tests/app/support/dice.hpp"

namespace pulsegrid::test {
namespace {

std::uint32_t prime_from(std::uint32_t number) {
  for (std::uint32_t divisor = 2; divisor * divisor <= number; ++divisor) {
    if (number % divisor == 0) return prime_from(number + 1);
  }
  return number;
}

/// Consecutive kinds differ, so that even three trials cover all of them.
std::uint32_t random_length(Dice& dice, std::uint32_t kind) {
  const auto rough = static_cast<std::uint32_t>(dice.log_between(256, 30'000));
  if (kind % 3 == 0) return prime_from(rough);
  std::uint32_t length = 1;
  while (length < rough) length *= kind % 3 == 1 ? dice.one_of({2U, 3U, 5U, 7U}) : 2;
  return length;
}

SearchSettings random_settings(Dice& dice, const Simulation& simulation) {
  const double padding = dice.one_of({1.0, 1.5, 1.0 + dice.below(10), dice.between(1, 10)});
  const double widest_window = std::min(1500.0, padding * simulation.samples / 8);
  return {.max_frequency_hz = dice.log_between(0.025, 0.6) / simulation.sample_time_s,
          .false_alarm = dice.one_of({0.001, 0.04, 0.5, 0.999, 1.0}),
          .padding = padding,
          .window_bins = static_cast<std::uint32_t>(dice.log_between(2, widest_window))};
}

/// They may overlap, start at zero, or lie beyond the spectrum.
std::vector<Band> random_bands(Dice& dice, double nyquist_hz) {
  std::vector<Band> bands(dice.below(6));
  for (Band& band : bands) {
    band.low_hz = std::max(0.0, dice.between(-0.1, 1.1)) * nyquist_hz;
    band.high_hz = band.low_hz + dice.log_between(1e-5, 0.1) * nyquist_hz;
  }
  return bands;
}

Orbit random_orbit(Dice& dice, double duration_s, double top_speed) {
  const double period_s = duration_s * dice.log_between(0.2, 30);
  const double speed = dice.log_between(1e-5, top_speed);
  return {static_cast<float>(period_s), static_cast<float>(speed * period_s / (2 * std::numbers::pi)),
          static_cast<float>(dice.between(-7, 7))};
}

}  // namespace

Observation Trial::observation() const { return make_observation(samples, sample_time_s, settings, bands); }

std::string Trial::describe() const {
  return fmt::format("{} samples of {} s, {} bands, {} templates, {}", samples.size(), sample_time_s,
                     bands.size(), bank.size(), fmt::join(to_arguments(settings), " "));
}

Trial make_trial(const Simulation& simulation, std::size_t templates) {
  return {.samples = simulate_series(simulation),
          .sample_time_s = simulation.sample_time_s,
          .settings = usual_settings,
          .bands = {{49.9, 50.1}, {99.8, 100.2}},
          .bank = simulate_bank(simulation, templates)};
}

Trial random_trial(std::uint32_t seed) {
  Dice dice(seed);
  Simulation simulation{
      .samples = random_length(dice, seed), .sample_time_s = dice.log_between(20e-6, 2e-3), .seed = seed};
  const double duration_s = simulation.samples * simulation.sample_time_s;
  const SearchSettings settings = random_settings(dice, simulation);
  simulation.pulsar = {.frequency_hz = dice.between(0.4, 0.8) * settings.max_frequency_hz,
                       .orbit = random_orbit(dice, duration_s, 1e-3),
                       .power = dice.log_between(20, 300),
                       .width = dice.log_between(0.03, 0.5)};
  Trial trial = make_trial(simulation, 1 + dice.below(6));
  trial.settings = settings;
  trial.bands = random_bands(dice, 0.5 / simulation.sample_time_s);
  trial.bank.push_back(random_orbit(dice, duration_s, 0.3));
  trial.bank.push_back({.period_s = 1000});
  return trial;
}

CandidateList empty_candidates(const Trial& trial) {
  const Shape shape = make_shape(trial.samples.size(), trial.sample_time_s, trial.settings);
  return CandidateList(noise_thresholds(trial.settings.false_alarm, shape.bins()));
}

std::vector<ResultRow> search(Backend& backend, const Trial& trial) {
  const Observation observation = trial.observation();
  CandidateList candidates = empty_candidates(trial);
  backend.load(observation);
  backend.search(trial.bank, 0, candidates, [](std::size_t) { return true; });
  return candidates.rank(trial.bank, observation.duration_s());
}

}  // namespace pulsegrid::test
