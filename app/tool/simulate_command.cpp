#include <CLI/CLI.hpp>

#include "app/fold/spectrum.hpp"
#include "app/io/series_file.hpp"
#include "app/search/shape.hpp"
#include "app/search/simulation.hpp"
#include "app/tool/commands.hpp"
#include "common/error.hpp"
#include "common/search/bank_file.hpp"

namespace pulsegrid {
namespace {

struct SimulateFlags {
  Simulation simulation;
  std::string output;
  std::string real_series;  ///< Empty for simulated noise.
  std::string bank;         ///< Empty for none.
  std::size_t templates = 32;
  bool json = false;
};

/// Neither need exist yet.
bool is_same_file(const std::filesystem::path& first, const std::filesystem::path& second) {
  const auto resolved = [](const auto& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path));
  };
  return !first.empty() && !second.empty() && resolved(first) == resolved(second);
}

void require_real_series_spared(const SimulateFlags& flags) {
  std::vector<std::filesystem::path> files{flags.real_series};
  if (is_presto_pair(flags.real_series)) {
    for (const char* extension : {".dat", ".inf"})
      files.push_back(std::filesystem::path(flags.real_series).replace_extension(extension));
  }
  for (const auto& file : files) {
    if (is_same_file(file, flags.output)) {
      throw Error(ExitCode::usage, "{}: the injection would replace the real series", flags.output);
    }
    if (is_same_file(file, flags.bank))
      throw Error(ExitCode::usage, "{}: the bank would replace the real series", flags.bank);
  }
}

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
  if (is_same_file(flags.bank, flags.output)) {
    throw Error(ExitCode::usage, "{}: the bank would replace the series", flags.bank);
  }
}

Series inject_into_real_series(SimulateFlags& flags) {
  require_real_series_spared(flags);
  Series series = read_series(flags.real_series);
  Simulation& simulation = flags.simulation;
  simulation.samples = series.header.samples;
  simulation.sample_time_s = series.header.sample_time_s;
  check(flags);
  const double noise_variance =
      noise_variance_near({series.samples, simulation.sample_time_s}, simulation.pulsar.frequency_hz);
  inject_pulsar(series.samples, simulation.sample_time_s, simulation.pulsar, noise_variance);
  return series;
}

Series simulate_noise_and_pulsar(const SimulateFlags& flags) {
  check(flags);
  return {SeriesHeader{
              .sample_time_s = flags.simulation.sample_time_s, .start_mjd = 60000, .source = "simulated"},
          simulate_series(flags.simulation)};
}

void simulate_command(SimulateFlags flags) {
  const Series series =
      flags.real_series.empty() ? simulate_noise_and_pulsar(flags) : inject_into_real_series(flags);
  write_series(flags.output, series.header, series.samples);
  const Simulation& simulation = flags.simulation;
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
  command
      .add_option("series", flags->output,
                  "NAME.tim for float samples, NAME.binary for 8-bit, NAME.bin4 for 4-bit")
      ->required();
  command.add_flag("--json", flags->json, "Print what was injected as JSON");
  command.add_option("--bank", flags->bank, "Also write a bank of random orbits and the true one");
  auto* into = command.add_option("--into", flags->real_series,
                                  "Add the pulsar to a copy of this series, and not to noise");
  command.option_defaults()->always_capture_default();
  command.add_option("--templates", flags->templates, "The size of that bank");
  command.add_option("--samples", simulation.samples, "The length of the series")->excludes(into);
  command.add_option("--sample-time", simulation.sample_time_s, "Seconds")->excludes(into);
  command.add_option("--seed", simulation.seed, "The same seed gives the same files");
  command.add_option("--frequency", pulsar.frequency_hz, "Spin frequency, Hz");
  command.add_option("--period", pulsar.orbit.period_s, "Orbital period, s");
  command.add_option("--radius", pulsar.orbit.radius_lt_s, "Projected orbital radius, light-seconds");
  command.add_option("--phase", pulsar.orbit.phase_rad, "Orbital phase at the first sample, rad");
  command.add_option("--power", pulsar.power,
                     "In the fundamental, where whitened noise averages 1; 0 for no pulsar");
  command.add_option("--width", pulsar.width, "Of the pulse at half its height, in turns");
  command.footer(
      "Examples:\n  pulsegrid simulate pulsar.tim --frequency 88.5 --bank pulsar.bank\n"
      "  pulsegrid simulate injected.tim --into beam.dat --frequency 250 --power 60");
  command.callback([flags] { simulate_command(*flags); });
}

}  // namespace pulsegrid
