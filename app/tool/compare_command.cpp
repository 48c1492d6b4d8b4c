#include <CLI/CLI.hpp>

#include "app/tool/commands.hpp"
#include "common/error.hpp"
#include "common/search/result_compare.hpp"

namespace pulsegrid {
namespace {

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

}  // namespace

void define_compare(CLI::App& app) {
  const auto paths = std::make_shared<std::vector<std::string>>();
  CLI::App& command = *app.add_subcommand("compare", "Say whether two result files hold the same candidates");
  command.add_option("results", *paths, "The two files")->expected(2)->required();
  command.footer("Example:\n  pulsegrid compare gpu.cand cpu.cand");
  command.callback([paths] { compare_command(*paths); });
}

}  // namespace pulsegrid
