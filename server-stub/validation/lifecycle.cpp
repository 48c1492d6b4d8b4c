#include "server-stub/validation/lifecycle.hpp"

#include <spdlog/spdlog.h>

#include "common/error.hpp"
#include "server-stub/scheduling/task_files.hpp"
#include "server-stub/validation/validator.hpp"

namespace pulsegrid::server {
namespace {

struct Tally {
  std::int64_t sent = 0;
  std::int64_t running = 0;
  std::int64_t returned = 0;
  std::int64_t failed = 0;
};

Tally tally_tasks(Database& database, Id work_unit_id) {
  Tally tally;
  database
      .query(R"(SELECT count(*), sum(state = 'running'), sum(state = 'returned'), sum(state = 'failed')
                FROM tasks WHERE work_unit_id = ?)",
             work_unit_id)
      .next(tally.sent, tally.running, tally.returned, tally.failed);
  return tally;
}

std::vector<Opinion> load_opinions(Database& database, Id work_unit_id) {
  auto rows = database.query(R"(SELECT id, account_id, contents FROM tasks JOIN outputs ON task_id = id
                                WHERE work_unit_id = ? AND state = 'returned' ORDER BY id)",
                             work_unit_id);
  std::vector<Opinion> opinions;
  Opinion opinion;
  for (std::string contents; rows.next(opinion.task_id, opinion.account_id, contents);) {
    opinion.rows = parse_result(contents, "a stored result").rows;
    opinions.push_back(opinion);
  }
  return opinions;
}

/// Why another task would be wasted; empty if it would not.
std::string reason_to_give_up(const Tally& tally, std::int64_t quorum) {
  if (tally.failed >= max_failed_tasks) return fmt::format("{} tasks failed", tally.failed);
  if (tally.returned >= quorum + max_results_beyond_quorum) {
    return fmt::format("no {} of its {} results agree", quorum, tally.returned);
  }
  if (tally.sent >= quorum + max_tasks_beyond_quorum) {
    return fmt::format("{} tasks were sent, and {} came back with a result", tally.sent, tally.returned);
  }
  return {};
}

void close_work_unit(Database& database, Id id, const char* state, const std::string& problem, UnixTime now) {
  database.run("UPDATE work_units SET state = ?, problem = ?, tasks_wanted = 0 WHERE id = ?", state, problem,
               id);
  database.run("UPDATE tasks SET state = 'cancelled', ended = ? WHERE work_unit_id = ? AND state = 'running'",
               now, id);
}

void accept_result(Database& database, Id work_unit_id, const Consensus& consensus, UnixTime now) {
  for (const Id task_id : consensus.agreeing) {
    database.run("UPDATE tasks SET state = 'valid' WHERE id = ?", task_id);
  }
  database.run(R"(UPDATE tasks SET state = 'invalid', problem = 'it disagrees with the accepted result'
                  WHERE work_unit_id = ? AND state = 'returned')",
               work_unit_id);
  database.run("UPDATE work_units SET accepted_task_id = ? WHERE id = ?", consensus.task_id, work_unit_id);
  close_work_unit(database, work_unit_id, "done", "", now);
}

void end_task(Database& database, const StoredTask& task, const char* state, const std::string& problem,
              UnixTime now) {
  database.run("UPDATE tasks SET state = ?, problem = ?, ended = ? WHERE id = ?", state, problem, now,
               task.id);
  review_work_unit(database, task.work_unit_id, now);
}

/// What is wrong with a reported task; empty if it has a well-formed result.
std::string find_problem(Database& database, const StoredTask& task, const protocol::Report& report) {
  if (!report.claims_success()) {
    return fmt::format("it ended with exit status {}, in state {}", report.exit_status, report.state);
  }
  std::string contents;
  if (!database.query("SELECT contents FROM outputs WHERE task_id = ?", task.id).next(contents)) {
    return "it claims success, but uploaded no result";
  }
  try {
    parse_result(contents, "its result");
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

void fail_task(Database& database, const StoredTask& task, const protocol::Report& report,
               const std::string& problem, UnixTime now) {
  spdlog::warn("task {} failed: {}", report.name, problem);
  const auto& log = report.stderr_out;
  database.run("INSERT INTO failure_logs VALUES (?, ?)", task.id,
               log.substr(log.size() - std::min(log.size(), protocol::max_stderr_bytes)));
  database.run("DELETE FROM outputs WHERE task_id = ?", task.id);
  end_task(database, task, "failed", problem, now);
}

}  // namespace

std::optional<StoredTask> find_task(Database& database, const std::string& name) {
  auto rows = database.query(R"(SELECT t.id, w.id, account_id,
                                  t.state IN ('running', 'expired') AND w.state = 'open'
                                FROM tasks t JOIN work_units w ON w.id = work_unit_id WHERE name = ?)",
                             name);
  if (StoredTask task; rows.next(task.id, task.work_unit_id, task.account_id, task.can_deliver)) return task;
  return std::nullopt;
}

void take_report(Database& database, Id account_id, const protocol::Report& report, UnixTime now) {
  const auto task = find_task(database, report.name);
  if (!task || task->account_id != account_id || !task->can_deliver) return;
  database.run("UPDATE tasks SET cpu_time_s = ?, elapsed_time_s = ? WHERE id = ?", report.cpu_time_s,
               report.elapsed_time_s, task->id);
  if (report.state == protocol::task_state::aborted) {
    abandon_task(database, *task, fmt::format("its host aborted it with status {}", report.exit_status), now);
  } else if (const auto problem = find_problem(database, *task, report); !problem.empty()) {
    fail_task(database, *task, report, problem, now);
  } else {
    end_task(database, *task, "returned", "", now);
  }
}

void abandon_task(Database& database, const StoredTask& task, const std::string& reason, UnixTime now) {
  end_task(database, task, "abandoned", reason, now);
}

void expire_tasks(Database& database, UnixTime now) {
  constexpr int max_at_once = 500;  // Keeps one call quick when a crowd of tasks is late together.
  for (int count = 0; count < max_at_once; ++count) {
    StoredTask task;
    if (!database.query("SELECT id, work_unit_id FROM tasks WHERE state = 'running' AND deadline < ?", now)
             .next(task.id, task.work_unit_id)) {
      return;
    }
    end_task(database, task, "expired", "it missed its deadline", now);
  }
}

void review_work_unit(Database& database, Id work_unit_id, UnixTime now) {
  const auto quorum = database.value<std::int64_t>(
      "SELECT quorum FROM work_units WHERE id = ? AND state = 'open'", work_unit_id);
  if (quorum == 0) return;
  const auto consensus = find_consensus(load_opinions(database, work_unit_id));
  if (consensus.accounts >= quorum) return accept_result(database, work_unit_id, consensus, now);

  const auto tally = tally_tasks(database, work_unit_id);
  const auto wanted = std::max<std::int64_t>(0, quorum - consensus.accounts - tally.running);
  if (const auto reason = reason_to_give_up(tally, quorum); wanted > 0 && !reason.empty()) {
    spdlog::warn("{} is set aside: {}", work_unit_name(work_unit_id), reason);
    return close_work_unit(database, work_unit_id, "failed", reason, now);
  }
  database.run("UPDATE work_units SET tasks_wanted = ? WHERE id = ?", wanted, work_unit_id);
}

}  // namespace pulsegrid::server
