#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>
#include <CLI/CLI.hpp>

#include <cstdlib>
#include <thread>

#include "app/tool/commands.hpp"
#include "common/app_interface/search_flags.hpp"
#include "common/blaming.hpp"
#include "common/error.hpp"
#include "common/process.hpp"
#include "common/program.hpp"
#include "common/search/result_compare.hpp"
#include "common/search/task_folder.hpp"
#include "common/shell_word.hpp"
#include "common/stop_signals.hpp"
#include "common/text.hpp"

namespace pulsegrid {
namespace {

namespace fs = std::filesystem;

struct ReplayOptions {
  std::string folder;
  std::string task;
  SearchFlags computing;  ///< Only its choice of backend, device and threads.
  bool supervised = false;
  bool keep = false;
};

/// Ctrl-C ends it with an exception, so that the scratch folder is removed.
ExitStatus run_unless_stopped(const Command& command) {
  for (Process process(command); !stop_was_requested();) {
    if (const auto status = process.poll()) return *status;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  throw Error(ExitCode::interrupted, "stopped on request");
}

void export_from_project(const ReplayOptions& options, const fs::path& target) {
  const FileDescriptor quiet(::open("/dev/null", O_WRONLY | O_CLOEXEC));
  const ExitStatus status = run_unless_stopped({.arguments = {sibling_program("pulsegrid-server"), "export",
                                                              "--", options.folder, options.task, target},
                                                .descriptors = {{STDOUT_FILENO, quiet.get()}}});
  if (!status.succeeded())
    throw Error(ExitCode::bad_input, "cannot get {} from {}", options.task, options.folder);
}

/// The folder may be a stranger's, so its command line names only files within it.
SearchFlags stored_flags(const TaskRecord& record, const fs::path& folder) {
  auto flags = blaming(folder, [&] { return parse_search_flags(record.command_line); });
  for (const auto& names : {flags.inputs, flags.outputs, {flags.bank, flags.zap_list}}) {
    for (const auto& name : names) {
      if (name.find('/') == std::string::npos) continue;
      throw Error(ExitCode::bad_input, "{}: its command line names {}, outside it", folder.string(),
                  printable(name));
    }
  }
  return flags;
}

void show_history(const TaskRecord& record, const fs::path& folder) {
  const auto driver = record.driver_version.empty() ? "" : ", driver " + record.driver_version;
  fmt::print("{}\n",
             printable(fmt::format("Task {} was sent to {}{}. Its state is {}{}{}", record.task,
                                   record.device.empty() ? "an unnamed device" : record.device, driver,
                                   record.state, record.problem.empty() ? "." : ": ", record.problem)));
  if (!fs::exists(folder / task_folder::log)) return;
  const auto log = read_file(folder / task_folder::log, max_result_bytes);
  fmt::print("Its log:\n");
  for (const auto line : split_lines(log)) fmt::print("  {}\n", printable(line));
}

void search_again(SearchFlags flags, const ReplayOptions& options, const fs::path& inputs,
                  const fs::path& outputs) {
  for (auto& output : flags.outputs) output = outputs / output;
  flags.checkpoint.clear();
  flags.backend = options.computing.backend;
  flags.device = options.computing.device;
  flags.threads = options.computing.threads;
  const char* const program = options.supervised ? "pulsegrid-wrapper" : "pulsegrid-app";
  auto arguments = to_arguments(flags);
  arguments.insert(arguments.begin(), sibling_program(program));
  if (options.keep) {
    fmt::print("cd {} &&", shell_word(inputs.string()));
    for (std::string_view word : arguments) {
      const bool is_flag =
          word.starts_with('-') && word.find_first_not_of("-ABDPabcdefghijklmnopqrstuvwxyz") == word.npos;
      fmt::print(" {}", is_flag ? std::string(word) : shell_word(word));
    }
    fmt::print("\n");
  }
  std::fflush(stdout);
  const ExitStatus status = run_unless_stopped({.arguments = arguments, .folder = inputs});
  if (!status.succeeded())
    throw Error(ExitCode::failure, "the replay failed: {} ended with {}", program, status.describe());
}

/// Prints how they compare, and returns whether they agree.
bool judge_stored(const ResultFile& replayed, const fs::path& stored) {
  const auto subject = printable(
      fmt::format("{}: the {} result", stored.filename().string(), stored.parent_path().filename().string()));
  ResultFile result;
  try {
    result = read_result(stored);
  } catch (const Error& error) {
    fmt::print("{} is malformed: {}\n", subject, error.what());
    return false;
  }
  const Comparison comparison = compare_results(result.rows, replayed.rows);
  fmt::print("{} {}: {} candidates to the replay's {}, {} near-ties, largest power difference {:.1e}\n",
             subject, comparison.agrees() ? "agrees" : "disagrees", result.rows.size(), replayed.rows.size(),
             comparison.near_ties, comparison.largest_power_difference);
  for (const auto& difference : comparison.differences) fmt::print("  {}\n", difference);
  return comparison.agrees();
}

void replay(const ReplayOptions& options) {
  if (options.task.empty() && fs::exists(fs::path(options.folder) / "project.db")) {
    throw Error(ExitCode::usage, "{} is a project, so name one of its tasks too", options.folder);
  }
  catch_stop_signals();
  // A new folder, so that the app never finds an earlier result and skips the search.
  TemporaryFolder scratch((options.keep ? fs::current_path() : fs::temp_directory_path()) / "replay-");
  if (options.keep) scratch.keep();
  const fs::path folder = options.task.empty() ? fs::path(options.folder) : scratch.path() / "task";
  if (!options.task.empty()) export_from_project(options, folder);
  const TaskRecord record = read_task_record(folder);
  const SearchFlags flags = stored_flags(record, folder);
  show_history(record, folder);
  search_again(flags, options, folder, scratch.path());

  std::size_t compared = 0;
  std::size_t disagreeing = 0;
  for (const auto& output : flags.outputs) {
    const ResultFile replayed = read_result(scratch.path() / output);
    for (const char* kind : {task_folder::uploaded, task_folder::accepted}) {
      if (!fs::exists(folder / kind / output)) continue;
      ++compared;
      if (!judge_stored(replayed, folder / kind / output)) ++disagreeing;
    }
  }
  if (compared == 0) fmt::print("The replay succeeded. No result is stored to compare it with.\n");
  std::fflush(stdout);
  if (disagreeing > 0) {
    throw Error(ExitCode::failure, "the replay disagrees with {} of {} stored results", disagreeing,
                compared);
  }
}

}  // namespace

void define_replay(CLI::App& app) {
  const auto options = std::make_shared<ReplayOptions>();
  CLI::App& command =
      *app.add_subcommand("replay", "Run a server's task here, and compare with its stored result");
  command.add_option("DIR", options->folder, "A project's folder, or one from `pulsegrid-server export`")
      ->required();
  command.add_option("TASK", options->task, "The task's name, if DIR is a project");
  add_backend_flags(command, options->computing);
  command.add_flag("--supervised", options->supervised,
                   "Run it in the wrapper, which traces a crash and retries");
  command.add_flag("--keep", options->keep, "Keep its files in a new folder here, and print the command");
  command.footer(
      "Examples:\n  pulsegrid replay survey wu7_0 --backend clfft\n  pulsegrid replay crashed-task");
  command.callback([options] { replay(*options); });
}

}  // namespace pulsegrid
