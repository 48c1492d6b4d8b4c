#include "server-stub/commands/commands.hpp"

#include <unistd.h>

#include "common/error.hpp"
#include "server-stub/views/formats.hpp"
#include "server-stub/views/result_files.hpp"
#include "server-stub/views/task_export.hpp"
#include "server-stub/views/views.hpp"

namespace pulsegrid::server::views {
namespace {

/// A report cut short by a full disk must not pass for a whole one.
void print_whole(std::string_view text) {
  if (!write_all(STDOUT_FILENO, text)) {
    throw errno_error(ExitCode::cannot_write, "standard output", "cannot write");
  }
}

void add_status(CLI::App& app) {
  struct Options {
    bool json = false;
    std::optional<std::int64_t> limit;
  };
  AdminCommand<Options> command(app, "status", "Show progress, hosts and failures", " --limit 50");
  command.app.add_flag("--json", command.options->json, "Print JSON");
  command.app
      .add_option("--limit", command.options->limit,
                  "The most hosts, failures and work units to list [20; 1000 in JSON]")
      ->check(CLI::Range(0, 1'000'000));
  command.run([](Project& project, const Options& options) {
    const UnixTime now = current_time();
    const Status status = gather_status(project, options.limit.value_or(options.json ? 1000 : 20), now);
    print_whole(options.json ? to_json_text(status) : to_text(status, now));
  });
}

struct ResultsOptions {
  bool json = false;
  bool csv = false;
  std::string batch;
  RankingOptions ranking;
  bool no_files = false;
};

void show_results(Project& project, const ResultsOptions& options) {
  const Results results = gather_results(project, options.batch, options.ranking, current_time());
  print_whole(options.json ? to_json_text(results) : options.csv ? to_csv(results) : to_text(results));
  // After the ranking, which should not wait for a survey's worth of new files.
  if (options.no_files) return;
  for (const auto& batch : results.batches) write_result_files(project, batch.status.id);
}

void add_results(CLI::App& app) {
  AdminCommand<ResultsOptions> command(app, "results",
                                       "Rank each batch's candidates and write the result files",
                                       " --top 100 --csv > candidates.csv");
  auto& [json, csv, batch, ranking, no_files] = *command.options;
  command.app.add_flag("--json", json, "Print JSON");
  command.app.add_flag("--csv", csv, "Print CSV")->excludes("--json");
  command.app.add_option("--batch", batch, "Only the batch with this name");
  command.app.add_option("--top", ranking.top, "The most candidates for each batch")
      ->capture_default_str()
      ->check(CLI::Range(1, 1'000'000));
  command.app.add_option("--depth", ranking.depth, "The most series to read for each batch, strongest first")
      ->capture_default_str()
      ->check(CLI::Range(1, 1'000'000));
  command.app.add_flag("--unconfirmed", ranking.unconfirmed, "Also rank results that await a second opinion");
  command.app.add_flag("--no-files", no_files, "Write no result files");
  command.run(show_results);
}

void add_export(CLI::App& app) {
  struct Options {
    std::string task;
    std::string folder;
  };
  AdminCommand<Options> command(app, "export", "Write a task into a folder for `pulsegrid replay`",
                                " wu7_0 crashed-task");
  command.app.add_option("TASK", command.options->task, "The task's name")->required();
  command.app.add_option("FOLDER", command.options->folder, "A new or empty folder")->required();
  command.run([](Project& project, const Options& options) {
    export_task(project, options.task, options.folder);
    fmt::print("Wrote {0} to {1}; to run it: pulsegrid replay {1}\n", options.task, options.folder);
  });
}

}  // namespace

void add_view_commands(CLI::App& app) {
  for (const auto add : {add_status, add_results, add_export}) add(app);
}

}  // namespace pulsegrid::server::views
