#include <fmt/core.h>
#include <unistd.h>
#include <CLI/CLI.hpp>

#include "common/error.hpp"
#include "server-stub/views/formats.hpp"
#include "server-stub/views/result_files.hpp"
#include "server-stub/views/task_export.hpp"
#include "server-stub/views/views.hpp"

namespace pulsegrid::server::views {
namespace {

struct ViewOptions {
  std::string folder;
  bool json = false;
  bool csv = false;
  std::optional<std::int64_t> limit;
  std::string batch;
  RankingOptions ranking;
  bool no_files = false;
  std::string task;
  std::string target;
};

using SharedOptions = std::shared_ptr<ViewOptions>;

CLI::App& add_view_command(CLI::App& app, ViewOptions& options, const std::string& name,
                           const std::string& description, std::string_view example) {
  auto& command = *app.add_subcommand(name, description);
  command.add_option("DIR", options.folder, "The project's folder")->required();
  command.footer(fmt::format("Example: pulsegrid-server {} survey{}", name, example));
  return command;
}

/// A report cut short by a full disk must not pass for a whole one.
void print_whole(std::string_view text) {
  if (!write_all(STDOUT_FILENO, text))
    throw errno_error(ExitCode::cannot_write, "standard output", "cannot write");
}

void add_status(CLI::App& app, const SharedOptions& options) {
  auto& command =
      add_view_command(app, *options, "status", "Show progress, hosts and failures", " --limit 50");
  command.add_flag("--json", options->json, "Print JSON");
  command
      .add_option("--limit", options->limit,
                  "The most hosts, failures and work units to list [20; 1000 in JSON]")
      ->check(CLI::Range(0, 1'000'000));
  command.callback([options] {
    Project project(options->folder);
    const UnixTime now = current_time();
    const Status status = gather_status(project, options->limit.value_or(options->json ? 1000 : 20), now);
    print_whole(options->json ? to_json_text(status) : to_text(status, now));
  });
}

void show_results(const ViewOptions& options) {
  Project project(options.folder);
  const Results results = gather_results(project, options.batch, options.ranking, current_time());
  print_whole(options.json ? to_json_text(results) : options.csv ? to_csv(results) : to_text(results));
  // After the ranking, which should not wait for a survey's worth of new files.
  if (options.no_files) return;
  for (const auto& batch : results.batches) write_result_files(project, batch.status.id);
}

void add_results(CLI::App& app, const SharedOptions& options) {
  auto& command =
      add_view_command(app, *options, "results", "Rank each batch's candidates and write the result files",
                       " --top 100 --csv > candidates.csv");
  auto* json = command.add_flag("--json", options->json, "Print JSON");
  command.add_flag("--csv", options->csv, "Print CSV")->excludes(json);
  command.add_option("--batch", options->batch, "Only the batch with this name");
  command.add_option("--top", options->ranking.top, "The most candidates for each batch")
      ->capture_default_str()
      ->check(CLI::Range(1, 1'000'000));
  command
      .add_option("--depth", options->ranking.depth,
                  "The most series to read for each batch, strongest first")
      ->capture_default_str()
      ->check(CLI::Range(1, 1'000'000));
  command.add_flag("--unconfirmed", options->ranking.unconfirmed,
                   "Also rank results that await a second opinion");
  command.add_flag("--no-files", options->no_files, "Write no result files");
  command.callback([options] { show_results(*options); });
}

void add_export(CLI::App& app, const SharedOptions& options) {
  auto& command = add_view_command(
      app, *options, "export", "Write a task into a folder for `pulsegrid replay`", " wu7_0 crashed-task");
  command.add_option("TASK", options->task, "The task's name")->required();
  command.add_option("FOLDER", options->target, "A new or empty folder")->required();
  command.callback([options] {
    Project project(options->folder);
    export_task(project, options->task, options->target);
    fmt::print("Wrote {0} to {1}; to run it: pulsegrid replay {1}\n", options->task, options->target);
  });
}

}  // namespace

void add_view_commands(CLI::App& app) {
  const auto options = std::make_shared<ViewOptions>();
  for (const auto add : {add_status, add_results, add_export}) add(app, options);
}

}  // namespace pulsegrid::server::views
