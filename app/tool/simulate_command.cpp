#include <CLI/CLI.hpp>

#include "app/io/series_file.hpp"
#include "app/search/shape.hpp"
#include "app/search/simulation.hpp"
#include "app/tool/commands.hpp"
#include "common/bank_file.hpp"
#include "common/error.hpp"

namespace pulsegrid {
namespace {

struct SimulateFlags {
  Simulation simulation;
  std::string output;
  std::string bank;  ///< Empty for none.
  std::size_t templates = 32;
  bool json = false;
};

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

}  // namespace

void define_simulate(CLI::App& app) {
  const auto flags = std::make_shared<SimulateFlags>();
  Simulation& simulation = flags->simulation;
  SimulatedPulsar& pulsar = simulation.pulsar;
  CLI::App& command = *app.add_subcommand("simulate", "Write a series with a binary pulsar in noise");
  command.add_option("series", flags->output, "NAME.binary for 8-bit samples, NAME.bin4 for 4-bit")
      ->required();
  command.add_flag("--json", flags->json, "Print what was injected as JSON");
  command.add_option("--bank", flags->bank, "Also write a bank of random orbits and the true one");
  command.option_defaults()->always_capture_default();
  command.add_option("--templates", flags->templates, "The size of that bank");
  command.add_option("--samples", simulation.samples, "The length of the series");
  command.add_option("--sample-time", simulation.sample_time_s, "Seconds");
  command.add_option("--seed", simulation.seed, "The same seed gives the same files");
  command.add_option("--frequency", pulsar.frequency_hz, "Spin frequency, Hz");
  command.add_option("--period", pulsar.orbit.period_s, "Orbital period, s");
  command.add_option("--radius", pulsar.orbit.radius_lt_s, "Projected orbital radius, light-seconds");
  command.add_option("--phase", pulsar.orbit.phase_rad, "Orbital phase at the first sample, rad");
  command.add_option("--power", pulsar.power, "In the fundamental, where noise averages 1; 0 for no pulsar");
  command.add_option("--width", pulsar.width, "Of the pulse at half its height, in turns");
  command.footer("Example:\n  pulsegrid simulate pulsar.binary --frequency 88.5 --bank pulsar.bank");
  command.callback([flags] { simulate_command(*flags); });
}

}  // namespace pulsegrid
