#include <spdlog/spdlog.h>
#include <CLI/CLI.hpp>

#include "app/tool/commands.hpp"
#include "app/tool/search/search_files.hpp"
#include "common/shell_word.hpp"
#include "common/sifting/candidate_output.hpp"
#include "common/stop_signals.hpp"

namespace pulsegrid {
namespace {

struct SearchCommand {
  SearchRequest request;
  std::size_t top = 10;
  bool json = false;
};

void print_table(const Findings& findings, const SearchCommand& command) {
  if (findings.candidates.empty()) return fmt::print("No candidates.\n");
  fmt::print("{}\n", candidate_table_heading);
  for (std::size_t i = 0; i < std::min(command.top, findings.candidates.size()); ++i) {
    const FoundCandidate& found = findings.candidates[i];
    fmt::print("{}\n", candidate_table_row(i + 1, found.candidate,
                                           std::filesystem::path(found.file).filename().string()));
  }
  fmt::print(stderr, "To fold the best of them: pulsegrid report {}\n", shell_word(command.request.folder));
}

void check_wishes(const Wishes& wishes) {
  if (wishes.min_frequency_hz) require_within("--min-frequency", *wishes.min_frequency_hz, 1e-9, 1e9);
  if (wishes.max_frequency_hz) require_within("--max-frequency", *wishes.max_frequency_hz, 1e-9, 1e9);
  if (wishes.padding) require_within("--padding", *wishes.padding, 1, 10);
  if (wishes.min_orbit_s) require_within("--min-orbit", *wishes.min_orbit_s, 1, 1e9);
}

void search_command(const SearchCommand& command) {
  check_wishes(command.request.wishes);
  spdlog::set_level(spdlog::level::warn);
  catch_stop_signals();
  try {
    const Findings findings = search_files(command.request);
    command.json ? fmt::print("{}", format_findings(findings)) : print_table(findings, command);
  } catch (const Error& error) {
    if (error.code() != ExitCode::interrupted) throw;
    throw Error(error.code(), "stopped on request; the same command resumes the search");
  }
}

}  // namespace

void define_search(CLI::App& app) {
  const auto flags = std::make_shared<SearchCommand>();
  SearchRequest& request = flags->request;
  Wishes& wishes = request.wishes;
  CLI::App& command =
      *app.add_subcommand("search", "Search recordings for pulsars, with settings that fit them");
  command.add_option("files", request.files, "Filterbanks, or series: .dat, .tim, .bin4 or .binary")
      ->required();
  command.add_option("--out", request.folder, "The folder for results and checkpoints")
      ->capture_default_str();
  command.add_flag("--json", flags->json, "Print what was searched and found as JSON");
  command.add_option("--top", flags->top, "Rows in the table")
      ->capture_default_str()
      ->check(CLI::NonNegativeNumber);
  add_list_flags(command, request.lists);
  command.add_option("--min-frequency", wishes.min_frequency_hz,
                     "Lowest spin frequency, Hz [0.5, or 64 / duration]");
  command.add_option("-f,--max-frequency", wishes.max_frequency_hz, "Highest spin frequency, Hz [1000]");
  command.add_option("-P,--padding", wishes.padding,
                     "Padding factor, 1 to 10 [3; less for the longest series]");
  command
      .add_option("--min-orbit", wishes.min_orbit_s,
                  "Shortest orbit, s [660, or what 10,000 templates reach]")
      ->excludes("--bank");
  add_filterbank_flags(command, request.filterbank);
  add_backend_flags(command, request.computing);
  command.footer(
      "Examples:\n  pulsegrid search beam.fil\n  pulsegrid search beam_DM*.dat --bank orbits.bank --zap "
      "site.birds --json");
  command.callback([flags] { search_command(*flags); });
}

}  // namespace pulsegrid
