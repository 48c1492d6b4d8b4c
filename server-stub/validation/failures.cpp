#include "server-stub/validation/failures.hpp"

#include <fmt/format.h>

#include "common/protocol/work.hpp"
#include "server-stub/views/trace.hpp"

namespace pulsegrid::server {

void record_failure(Database& database, Id task_id, std::string_view problem, std::string_view log,
                    UnixTime now) {
  // One that recovered from a crash may still prove invalid. The crash says more.
  if (database.value<bool>("SELECT 1 FROM failures WHERE task_id = ?", task_id)) return;
  log.remove_prefix(log.size() - std::min(log.size(), protocol::max_stderr_bytes));
  const auto group_id = database.value<Id>(R"(
      INSERT INTO failure_groups SELECT NULL, resource, driver_version, ?1, 1, ?2, id, ?3 FROM tasks WHERE id = ?4
      ON CONFLICT DO UPDATE SET failures = failures + 1, recovered = recovered + ?2, last_task_id = ?4,
        last_seen = ?3
      RETURNING id)",
                                           views::failure_signature(problem, log),
                                           static_cast<int>(problem.empty()), now, task_id);
  database.run("INSERT INTO failures VALUES (?, ?, ?, ?)", task_id, group_id, now, std::string(log));
}

void forget_old_failures(Database& database, UnixTime now) {
  database.run(
      "DELETE FROM failures WHERE task_id IN (SELECT task_id FROM failures WHERE time < ? LIMIT 100)",
      now - failure_memory_s);
}

std::string summarise_failures(Database& database, Id work_unit_id, int first_number) {
  const auto reasons = database.column<std::string>(R"(
      SELECT count(*) || ' x ' || coalesce(signature, problem) FROM tasks t
      LEFT JOIN failures ON task_id = t.id LEFT JOIN failure_groups g ON g.id = group_id
      WHERE work_unit_id = ? AND number >= ? AND problem != ''
      GROUP BY coalesce(signature, problem) ORDER BY count(*) DESC)",
                                                    work_unit_id, first_number);
  return fmt::format("{}", fmt::join(reasons, "; "));
}

}  // namespace pulsegrid::server
