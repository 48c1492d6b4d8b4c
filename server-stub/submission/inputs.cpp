#include "server-stub/submission/inputs.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "common/app_interface/search_flags.hpp"
#include "common/error.hpp"
#include "common/files.hpp"
#include "common/process.hpp"
#include "common/program.hpp"
#include "common/text.hpp"
#include "server-stub/submission/workspace.hpp"

namespace pulsegrid::server {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::hours check_deadline(1);
/// Keeps a command line well within the kernel's limit.
constexpr std::size_t series_per_call = 400;

/// A program's last words, without the time and name that its log puts first.
std::string last_error(std::string_view log) {
  constexpr std::string_view level = " error: ";
  const auto found = log.rfind(level);
  const auto lines =
      split_lines(trim(found == std::string_view::npos ? log : log.substr(found + level.size())));
  return lines.empty() ? "" : printable(lines.front());
}

nlohmann::json ask_program(std::string_view program, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), sibling_program(program));
  const auto run = run_and_capture({.arguments = arguments}, check_deadline);
  if (run.status.succeeded()) return nlohmann::json::parse(run.output);
  const auto code = static_cast<ExitCode>(run.status.code);
  if (code == ExitCode::bad_input || code == ExitCode::usage) {
    throw Error(code, "{}; nothing was queued", last_error(run.errors));
  }
  throw Error(ExitCode::failure, "{} could not check the inputs, and ended with {}: {}", program,
              run.status.describe(), last_error(run.errors));
}

/// So that no program takes it for a flag.
std::string as_argument(const std::string& path) { return path.starts_with('-') ? "./" + path : path; }

std::string convert_zap_list(const Inputs& inputs, const fs::path& folder) {
  if (inputs.zap_list.empty()) return {};
  std::vector<std::string> arguments{"prepare", "--json", "--out",
                                     folder,    "--zap",  as_argument(inputs.zap_list)};
  if (!inputs.zap_dialect.empty()) arguments.insert(arguments.end(), {"--zap-dialect", inputs.zap_dialect});
  return ask_program("pulsegrid", arguments).at("zap");
}

/// A PRESTO series is two files, and a task takes one.
std::string as_one_file(const std::string& series, const fs::path& folder) {
  const auto extension = fs::path(series).extension();
  if (extension != ".dat" && extension != ".inf") return as_argument(series);
  return ask_program("pulsegrid", {"prepare", "--json", "--float32", "--out", folder, as_argument(series)})
      .at("series")
      .at(0)
      .at("file");
}

std::string format_bank(std::span<const Orbit> bank) {
  std::string text;
  for (const auto& [period_s, radius_lt_s, phase_rad] : bank) {
    fmt::format_to(std::back_inserter(text), "{} {} {}\n", period_s, radius_lt_s, phase_rad);
  }
  return text;
}

std::vector<SeriesFacts> describe(std::span<const std::string> series, SearchFlags flags) {
  std::vector<SeriesFacts> facts;
  while (facts.size() < series.size()) {
    const auto group = series.subspan(facts.size(), std::min(series_per_call, series.size() - facts.size()));
    flags.inputs.assign(group.begin(), group.end());
    auto arguments = to_arguments(flags);
    arguments.emplace_back("--describe");
    const auto answer = ask_program("pulsegrid-app", arguments);
    for (const auto& entry : answer.at("each_series")) facts.push_back(entry.get<SeriesFacts>());
  }
  return facts;
}

/// The app tells BRP4's formats apart by name, so the copy's name must say just what the original's does.
std::string series_type(const fs::path& series) {
  std::string type;
  for (const char* format : {".bin4", ".binary"}) {
    if (series.filename().string().find(format) != std::string::npos) type += format;
  }
  return !type.empty() ? type : series.extension() == ".tim" ? ".tim" : ".samples";
}

}  // namespace

Search take_in(const Project& project, const Inputs& inputs) {
  Search search{.bank = read_bank(inputs.bank, inputs.bank_layout),
                .bank_label = fs::path(inputs.bank).filename(),
                .settings = inputs.settings};
  const Workspace workspace(project.folder);
  const SearchFlags flags{.bank = workspace.path() / "slice.bank",
                          .zap_list = convert_zap_list(inputs, workspace.path() / "zap"),
                          .settings = inputs.settings};
  write_file_atomically(
      flags.bank,
      format_bank(std::span(search.bank).first(std::min(search.bank.size(), max_slice_templates))));
  std::vector<std::string> files;
  files.reserve(inputs.series.size());
  for (const auto& series : inputs.series) {
    files.push_back(as_one_file(series, workspace.path() / std::to_string(files.size())));
  }
  const auto facts = describe(files, flags);
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (facts[i].searched_bins > 0) continue;
    throw Error(ExitCode::bad_input,
                "{}: nothing to search, as whitening blanks all below {:.6g} Hz; raise -f or lower -B",
                inputs.series[i], facts[i].first_bin / facts[i].padded_duration_s);
  }

  if (!flags.zap_list.empty()) search.zap_list = store_input(project, flags.zap_list, ".zap");
  for (std::size_t i = 0; i < files.size(); ++i) {
    search.series.push_back({fs::path(inputs.series[i]).filename(),
                             store_input(project, files[i], series_type(files[i])), facts[i]});
  }
  return search;
}

InputFile store_bank(const Project& project, std::span<const Orbit> bank) {
  return store_contents(project, format_bank(bank), ".bank");
}

}  // namespace pulsegrid::server
