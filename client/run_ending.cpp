#include "client/run_ending.hpp"

#include <spdlog/spdlog.h>

#include <csignal>

#include "client/slot.hpp"
#include "client/transitions.hpp"
#include "common/hash.hpp"
#include "common/result_file.hpp"
#include "common/text.hpp"

namespace pulsegrid::client {
namespace {

using protocol::task_state::compute_error;

constexpr int max_exits_between_checkpoints = 100;
constexpr double restart_delay_s = 1;

/// Someone or something else stopped it.
bool may_restart_after(const ExitStatus& ending) {
  const int signal = ending.signal;
  return ending.succeeded() || signal == SIGHUP || signal == SIGINT || signal == SIGQUIT ||
         signal == SIGTERM || signal == SIGKILL;
}

void collect_outputs(Context& context, Task& task) {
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
    file.md5 = md5_hex(read_file(path, limit_bytes));
  }
  spdlog::info("{}: finished in {:.1f} s", task.name, task.elapsed_time_s);
  task.progress.fraction_done = 1;
  advance(context, task, TaskState::uploading);
  context.store.projects().at(task.project_id).work = {};
}

void restart_later(Context& context, Task& task, const Postponement& postponement) {
  if (++task.retry.failures > max_exits_between_checkpoints) {
    return fail(context, task, compute_error, exit_status::too_many_exits,
                fmt::format("stopped over {} times with no checkpoint: {}", max_exits_between_checkpoints,
                            postponement.reason));
  }
  task.state = TaskState::ready;
  task.retry.until_unix_s = context.now_unix_s() + postponement.delay_s;
  task.note = printable(postponement.reason);
  context.store.save(task);
  spdlog::warn("{}: {}; next try in {:.0f} s", task.name, task.note, postponement.delay_s);
}

/// The wrapper's last line only sums up; the first error is the cause.
std::string describe_failure(const ExitStatus& ending, std::string_view errors) {
  auto summary = "the search ended with " + ending.describe();
  for (const auto line : split_lines(errors)) {
    if (line.find(" error: ") != std::string_view::npos) return fmt::format("{}: {}", summary, line);
  }
  return summary;
}

}  // namespace

void settle_run(Context& context, Task& task, const ExitStatus& ending, bool was_interrupted) {
  const Slot slot(context.folder, task);
  task.stderr_text = slot.stderr_tail();
  if (slot.has_finished()) {
    collect_outputs(context, task);
  } else if (task.is_withdrawn) {
    withdraw(context, task);
  } else if (!may_restart_after(ending)) {
    fail(context, task, compute_error, ending.signal != 0 ? ending.signal : ending.code,
         describe_failure(ending, task.stderr_text));
  } else if (was_interrupted) {
    advance(context, task, TaskState::ready);
  } else {
    const Postponement unexplained{restart_delay_s, "the wrapper stopped early with " + ending.describe()};
    restart_later(context, task, slot.postponement().value_or(unexplained));
  }
  if (task.state != TaskState::ready) slot.remove();
}

}  // namespace pulsegrid::client
