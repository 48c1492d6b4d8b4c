#include "app/tool/simulate_command.hpp"

#include "app/io/bank_file.hpp"
#include "app/io/series_file.hpp"
#include "app/search/shape.hpp"
#include "common/error.hpp"

namespace pulsegrid {
namespace {

void check(const SimulateFlags& flags) {
  const Simulation& simulation = flags.simulation;
  const SimulatedPulsar& pulsar = simulation.pulsar;
  require_within("--samples", simulation.samples, min_samples, max_samples);
  require_within("--sample-time", simulation.sample_time_s, 1e-8, 1e2);
  require_within("--frequency, which the sample time limits,", pulsar.frequency_hz, 1e-6,
                 0.499999 / simulation.sample_time_s);
  require_within("--power", pulsar.power, 0, 1e12);
  require_within("--width", pulsar.width, 0.005, 1);
  require_within("--templates", static_cast<double>(flags.templates), 1, max_templates);
  make_orbit(pulsar.orbit.period_s, pulsar.orbit.radius_lt_s, pulsar.orbit.phase_rad);
  if (flags.bank == flags.output)
    throw Error(ExitCode::usage, "{}: the bank would replace the series", flags.bank);
}

}  // namespace

void simulate_command(const SimulateFlags& flags) {
  check(flags);
  const Simulation& simulation = flags.simulation;
  write_series(flags.output,
               {.sample_time_s = simulation.sample_time_s, .start_mjd = 60000, .source = "simulated"},
               simulate_series(simulation));
  if (!flags.bank.empty()) write_bank(flags.bank, simulate_bank(simulation, flags.templates));

  const SimulatedPulsar& pulsar = simulation.pulsar;
  const char* const report =
      flags.json
          ? R"({{"frequency_hz":{},"period_s":{},"radius_lt_s":{},"phase_rad":{},"power":{},"samples":{},"sample_time_s":{}}})"
          : "Injected a pulsar of {} Hz in an orbit of {} s, {} lt-s and phase {} rad, with power {}, into "
            "{} samples of {} s";
  fmt::print("{}\n", fmt::format(fmt::runtime(report), pulsar.frequency_hz, pulsar.orbit.period_s,
                                 pulsar.orbit.radius_lt_s, pulsar.orbit.phase_rad, pulsar.power,
                                 simulation.samples, simulation.sample_time_s));
}

}  // namespace pulsegrid
