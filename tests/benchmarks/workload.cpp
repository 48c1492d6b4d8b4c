#include "tests/benchmarks/workload.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <random>

#include "app/run/work_unit.hpp"
#include "common/stopwatch.hpp"

namespace pulsegrid::bench {
namespace {

constexpr double palfa_sample_time_s = 65.47619047619051e-6;

bool is_prime(std::uint32_t number) {
  for (std::uint32_t factor = 2; factor * factor <= number; ++factor) {
    if (number % factor == 0) return false;
  }
  return true;
}

std::uint32_t length_of_kind(int kind, double near) {
  const auto multiple_of_power = [&](double multiple, double base) {
    return static_cast<std::uint32_t>(multiple *
                                      std::pow(base, std::round(std::log(near / multiple) / std::log(base))));
  };
  if (kind == 0) return multiple_of_power(1, 2);
  if (kind == 1) return multiple_of_power(3, 2);
  const double unit = std::pow(10, std::floor(std::log10(near)));
  if (kind == 2) return static_cast<std::uint32_t>(unit * std::round(near / unit));
  auto prime = static_cast<std::uint32_t>(near);
  while (!is_prime(prime)) --prime;
  return prime;
}

}  // namespace

SearchFlags palfa_flags() {
  const char* const named = std::getenv("PULSEGRID_PALFA");
  const auto folder =
      std::filesystem::absolute(named != nullptr ? named : PULSEGRID_SOURCE_DIR "/../shared/cases/palfa");
  const std::string beam = folder / "p2030.20151015.G187.41-00.88.N.b2s0g0.00000";
  return {.inputs = {beam + "_1099.bin4"},
          .bank = folder / "stochastic_full.bank",
          .zap_list = beam + ".zap",
          .settings = {.max_frequency_hz = 400, .false_alarm = 0.08, .padding = 3}};
}

Workload palfa_workload() {
  const SearchFlags flags = palfa_flags();
  const WorkUnit work(flags);
  return {work.load(0).observation, work.bank(), flags.settings.false_alarm};
}

Workload noise_workload(std::uint32_t samples, double padding, std::size_t templates) {
  const SearchSettings settings{
      .max_frequency_hz = 0.5 / palfa_sample_time_s / 16, .false_alarm = 0.08, .padding = padding};
  std::vector<float> noise(samples);
  std::ranges::generate(noise, [random = std::mt19937(samples)]() mutable {
    const auto bits = static_cast<std::uint32_t>(random());
    return static_cast<float>(std::popcount(bits)) - 16;
  });
  return {make_observation(std::move(noise), palfa_sample_time_s, settings, {}),
          simulate_bank({.pulsar = {.orbit = {.period_s = 700, .radius_lt_s = 0.2F}}}, templates),
          settings.false_alarm};
}

std::string RandomShape::name() const { return fmt::format("{}x{}", samples, padding); }

std::vector<RandomShape> random_shapes(int count, int low, int high) {
  const char* const seed = std::getenv("PULSEGRID_SEED");
  std::mt19937 random(seed != nullptr ? std::stoul(seed) : 1);
  constexpr std::array paddings{1.0, 1.5, 2.0, 3.0, 4.0};
  std::vector<RandomShape> shapes;
  while (std::ssize(shapes) < count) {
    const auto index = static_cast<int>(shapes.size());
    const double padding = paddings[random() % paddings.size()];
    const double exponent =
        low + (high - low) * (index + std::ldexp(static_cast<double>(random()), -32)) / count;
    const RandomShape shape{length_of_kind(index % 4, std::exp2(exponent) / padding), padding};
    const double reached = std::log2(shape.samples * padding);
    if (reached >= low && reached <= high) shapes.push_back(shape);
  }
  return shapes;
}

double median_seconds(int repeats, const std::function<void()>& action) {
  std::vector<double> times_s;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const Stopwatch stopwatch;
    action();
    times_s.push_back(stopwatch.elapsed_s());
  }
  std::ranges::sort(times_s);
  return times_s[times_s.size() / 2];
}

double seconds_per_template(Backend& backend, const Workload& workload, int repeats) {
  const auto thresholds = noise_thresholds(workload.false_alarm, workload.observation.shape.bins());
  const double total_s = median_seconds(repeats, [&] {
    CandidateList candidates(thresholds);
    backend.search(workload.bank, 0, candidates, [](std::size_t) { return true; });
  });
  return total_s / static_cast<double>(workload.bank.size());
}

void add_measurement(const std::string& name, const std::function<double(benchmark::State&)>& measure) {
  const auto run = [measure](benchmark::State& state) {
    for ([[maybe_unused]] const auto once : state) {
      try {
        state.SetIterationTime(measure(state));
      } catch (const std::exception& error) {
        state.SkipWithError(error.what());
        break;
      }
    }
  };
  benchmark::RegisterBenchmark(name.c_str(), run)
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(benchmark::kMicrosecond);
}

int run_measurements(int argc, char** argv) {
  spdlog::set_level(spdlog::level::warn);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
  return 0;
}

}  // namespace pulsegrid::bench
