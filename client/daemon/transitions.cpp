#include "client/daemon/transitions.hpp"

#include <spdlog/spdlog.h>

#include "common/protocol/work.hpp"
#include "common/text.hpp"

namespace pulsegrid::client {
namespace {

/// A reason may quote the server.
std::string as_note(const std::string& reason) {
  constexpr std::size_t max_note_bytes = 500;
  return printable(reason.substr(0, max_note_bytes));
}

}  // namespace

void advance(Context& context, Task& task, TaskState state) {
  task.state = state;
  task.retry = {};
  task.note.clear();
  context.store.save(task);
}

void fail(Context& context, Task& task, int final_state, int exit_status, const std::string& reason) {
  task.state = TaskState::reporting;
  task.retry = {};
  task.note = as_note(reason);
  task.final_state = final_state;
  task.exit_status = exit_status;
  spdlog::warn("{}: {}", printable(task.name), task.note);

  // A broken host must not run through the project's whole queue.
  auto& project = context.store.projects().at(task.project_id);
  if (final_state != protocol::task_state::aborted || exit_status == exit_status::unstarted_late)
    project.work.fail(context.now_s());
  context.store.save(task);
}

void set_expiry(Context& context, Task& task) {
  task.expires_s = context.now_s() + static_cast<double>(task.deadline_unix_s) - context.now_unix_s();
}

void withdraw(Context& context, Task& task) {
  const bool is_ours = context.store.projects().at(task.project_id).is_leaving;
  fail(context, task, protocol::task_state::aborted,
       is_ours ? exit_status::aborted_by_user : exit_status::aborted_by_project,
       is_ours ? "given back, as the volunteer is leaving" : "withdrawn by the project");
}

void retry_later(Context& context, Task& task, const std::string& reason) {
  const double now_s = context.now_s();
  task.retry.fail(now_s);
  task.note = as_note(reason);
  context.store.save(task);
  spdlog::warn("{}: {}; next try in {:.0f} s", task.name, task.note, task.retry.until_s - now_s);
}

}  // namespace pulsegrid::client
