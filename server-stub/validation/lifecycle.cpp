#include "server-stub/validation/lifecycle.hpp"

#include "server-stub/validation/review.hpp"
#include "server-stub/volunteers/standing.hpp"

namespace pulsegrid::server {

std::optional<StoredTask> find_task(Database& database, const TaskName& name) {
  auto rows = database.query(R"(
      SELECT t.id, w.id, account_id, host_id, series_count, t.state = 'running' OR
        (t.state = 'expired' AND number >= first_counted AND w.state IN ('queued', 'running', 'awaiting')
          AND NOT EXISTS (SELECT 1 FROM bans WHERE subject =
            CASE kind WHEN 'driver' THEN t.driver_version WHEN 'host' THEN t.host_id || ''
                      ELSE t.account_id || '' END))
      FROM tasks t JOIN work_units w ON w.id = work_unit_id WHERE work_unit_id = ? AND number = ?)",
                             name.work_unit_id, name.number);
  StoredTask task;
  if (!rows.next(task.id, task.work_unit_id, task.account_id, task.host_id, task.outputs, task.can_deliver)) {
    return std::nullopt;
  }
  return task;
}

void end_task(Database& database, Id task_id, std::string_view state, const std::string& problem,
              UnixTime now) {
  database.run("UPDATE tasks SET state = ?, problem = ?, ended = ? WHERE id = ?", std::string(state), problem,
               now, task_id);
  // A late task's uploads are acknowledged, and its report may yet come.
  if (!problem.empty() && state != "invalid" && state != "expired") {
    database.run("DELETE FROM outputs WHERE task_id = ?", task_id);
  }
  review_work_unit(database, database.value<Id>("SELECT work_unit_id FROM tasks WHERE id = ?", task_id), now);
}

void abandon_task(Database& database, Id task_id, const std::string& reason, UnixTime now) {
  // A host is right to drop a task whose work unit is done.
  if (database.value<bool>(
          "SELECT w.state != 'done' FROM tasks t JOIN work_units w ON w.id = work_unit_id WHERE t.id = ?",
          task_id)) {
    penalise(database, task_id, Waste::given_back, now);
  }
  end_task(database, task_id, "abandoned", reason, now);
}

void withdraw_task(Database& database, Id task_id, const std::string& reason, UnixTime now) {
  if (database.value<bool>("SELECT state IN ('running', 'returned') FROM tasks WHERE id = ?", task_id)) {
    end_task(database, task_id, "cancelled", reason, now);
  }
}

void expire_tasks(Database& database, UnixTime now) {
  // The limit keeps one call quick when a crowd of tasks is late together.
  for (const Id id :
       database.column<Id>("SELECT id FROM tasks WHERE state = 'running' AND deadline < ? LIMIT 250", now)) {
    // Expiring one can set its work unit aside, which cancels the others.
    if (!database.value<bool>("SELECT state = 'running' FROM tasks WHERE id = ?", id)) continue;
    penalise(database, id, Waste::given_back, now);
    end_task(database, id, "expired", "it missed its deadline", now);
  }
}

}  // namespace pulsegrid::server
