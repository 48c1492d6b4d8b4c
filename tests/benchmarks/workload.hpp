#pragma once

// What the benchmarks search, and how they time it.

#include <benchmark/benchmark.h>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "app/search/backend.hpp"
#include "app/search/simulation.hpp"
#include "common/app_interface/search_flags.hpp"

namespace pulsegrid::bench {

struct Workload {
  Observation observation;
  std::vector<Orbit> bank;
  double false_alarm = 0;
};

/// The Arecibo work unit's command line. Its folder is $PULSEGRID_PALFA, or else in the reference data.
SearchFlags palfa_flags();
Workload palfa_workload();

/// Noise at the work unit's sample time, with harmonics up to Nyquist and orbits like its bank's.
Workload noise_workload(std::uint32_t samples, double padding, std::size_t templates);

struct RandomShape {
  std::uint32_t samples = 0;
  double padding = 1;

  [[nodiscard]] std::string name() const;
};

/// Powers of two, three times such, round numbers and primes in turn, with padded lengths spread over
/// 2^low to 2^high. $PULSEGRID_SEED draws others.
std::vector<RandomShape> random_shapes(int count, int low, int high);

double median_seconds(int repeats, const std::function<void()>& action);

/// Of a whole search of the loaded series, from empty candidate lists, for each template.
double seconds_per_template(Backend& backend, const Workload& workload, int repeats);

/// Registers a measurement that runs once, sets its own counters and returns its headline time.
void add_measurement(const std::string& name, const std::function<double(benchmark::State&)>& measure);

/// Runs what has been registered.
int run_measurements(int argc, char** argv);

}  // namespace pulsegrid::bench
