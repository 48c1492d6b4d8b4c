#include <CLI/CLI.hpp>

#include "app/tool/simulate_command.hpp"
#include "common/error.hpp"
#include "common/program.hpp"
#include "common/result_compare.hpp"

namespace pulsegrid {
namespace {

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

void compare_command(const std::vector<std::string>& paths) {
  const ResultFile first = read_result(paths[0]);
  const ResultFile second = read_result(paths[1]);
  const Comparison comparison = compare_results(first.rows, second.rows);
  for (const auto& difference : comparison.differences) fmt::print("{}\n", difference);
  fmt::print("{} and {} candidates, {} differences, {} near-ties, largest power difference {:.1e}\n",
             first.rows.size(), second.rows.size(), comparison.differences.size(), comparison.near_ties,
             comparison.largest_power_difference);
  if (!comparison.agrees()) throw Error(ExitCode::failure, "{} and {} disagree", paths[0], paths[1]);
}

void define_compare(CLI::App& app) {
  const auto paths = std::make_shared<std::vector<std::string>>();
  CLI::App& command = *app.add_subcommand("compare", "Say whether two result files hold the same candidates");
  command.add_option("results", *paths, "The two files")->expected(2)->required();
  command.footer("Example:\n  pulsegrid compare gpu.cand cpu.cand");
  command.callback([paths] { compare_command(*paths); });
}

}  // namespace
}  // namespace pulsegrid

int main(int argc, char** argv) {
  return pulsegrid::run_program("pulsegrid", "Tools around the search for pulsars in binary orbits.", argc,
                                argv, [](CLI::App& app) {
                                  app.require_subcommand(1);
                                  pulsegrid::define_simulate(app);
                                  pulsegrid::define_compare(app);
                                });
}
