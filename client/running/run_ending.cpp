#include "client/running/run_ending.hpp"

#include <spdlog/spdlog.h>

#include <csignal>

#include "client/daemon/transitions.hpp"
#include "client/running/slot.hpp"
#include "common/error.hpp"
#include "common/hash.hpp"
#include "common/search/result_file.hpp"
#include "common/text.hpp"

namespace pulsegrid::client {
namespace {

using protocol::task_state::compute_error;

constexpr int max_exits_between_checkpoints = 100;
constexpr double restart_delay_s = 1;
constexpr double full_disk_delay_s = 60;

/// Someone or something else stopped it.
bool may_restart_after(const ExitStatus& ending) {
  const int signal = ending.signal;
  return ending.succeeded() || signal == SIGHUP || signal == SIGINT || signal == SIGQUIT ||
         signal == SIGTERM || signal == SIGKILL;
}

/// The server judges a result; one that we cannot read only has no candidate to show.
void note_best_candidate(Project& project, const Task& task, std::string_view contents) {
  try {
    const auto rows = parse_result(contents, task.name).rows;
    if (rows.empty()) return;
    const auto rank = [](const ResultRow& row) { return std::pair(row.score, row.sigma); };
    if (project.best.task.empty() || rank(rows[0]) > rank(project.best.row))
      project.best = {task.name, rows[0]};
  } catch (const Error& error) {
    spdlog::debug("{}", error.what());
  }
}

void collect_outputs(Context& context, Task& task) {
  auto& project = context.store.projects().at(task.project_id);
  for (auto& file : task.outputs) {
    const auto path = context.folder.output(task, file);
    std::error_code missing;
    file.bytes = std::filesystem::file_size(path, missing);
    const auto limit_bytes = std::min<std::uint64_t>(file.max_bytes, max_result_bytes);
    if (missing) {
      return fail(context, task, compute_error, exit_status::output_missing,
                  "the app did not write " + file.open_name);
    }
    if (file.bytes > limit_bytes) {
      return fail(
          context, task, compute_error, exit_status::output_too_big,
          fmt::format("{} has {} bytes, and the limit is {}", file.open_name, file.bytes, limit_bytes));
    }
    const auto contents = read_file(path, limit_bytes);
    file.md5 = md5_hex(contents);
    note_best_candidate(project, task, contents);
  }
  spdlog::info("{}: finished in {:.1f} s", task.name, task.elapsed_time_s);
  task.progress.fraction_done = 1;
  advance(context, task, TaskState::uploading);
  project.work = {};
  context.store.save(project);
}

void restart_later(Context& context, Task& task, const Postponement& postponement) {
  if (++task.retry.failures > max_exits_between_checkpoints) {
    return fail(context, task, compute_error, exit_status::too_many_exits,
                fmt::format("stopped over {} times with no checkpoint: {}", max_exits_between_checkpoints,
                            postponement.reason));
  }
  task.state = TaskState::ready;
  task.retry.until_s = context.now_s() + postponement.delay_s;
  task.note = printable(postponement.reason);
  context.store.save(task);
  spdlog::warn("{}: {}; next try in {:.0f} s", task.name, task.note, postponement.delay_s);
}

/// The wrapper's last line only sums up; the first error is the cause.
std::string cause_of_failure(const ExitStatus& ending, std::string_view errors) {
  auto summary = "the search ended with " + ending.describe();
  for (const auto line : split_lines(errors)) {
    if (line.find("stopped on request") != std::string_view::npos) continue;  // An earlier pause.
    if (line.find(" error: ") != std::string_view::npos) return fmt::format("{}: {}", summary, line);
  }
  return summary;
}

}  // namespace

std::optional<std::string> settle_run(Context& context, Task& task, const ExitStatus& ending,
                                      bool was_interrupted) {
  const Slot slot(context.folder, task);
  const auto ended_with = [&](ExitCode code) {
    return ending.signal == 0 && ending.code == static_cast<int>(code);
  };
  task.stderr_text = slot.stderr_tail();
  if (slot.has_finished()) {
    collect_outputs(context, task);
  } else if (task.is_withdrawn) {
    withdraw(context, task);
  } else if (ended_with(ExitCode::cannot_write)) {
    restart_later(context, task, {full_disk_delay_s, cause_of_failure(ending, task.stderr_text)});
  } else if (!may_restart_after(ending)) {
    fail(context, task, compute_error, ending.signal != 0 ? ending.signal : ending.code,
         cause_of_failure(ending, task.stderr_text));
    if (!ended_with(ExitCode::usage) && !ended_with(ExitCode::bad_input)) return task.note;
  } else if (was_interrupted) {
    advance(context, task, TaskState::ready);
  } else if (const auto postponement = slot.postponement()) {
    restart_later(context, task, *postponement);
    return task.note;
  } else {
    restart_later(context, task, {restart_delay_s, "the wrapper stopped early with " + ending.describe()});
  }
  return std::nullopt;
}

}  // namespace pulsegrid::client
