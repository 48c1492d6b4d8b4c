#include "server-stub/views/failures.hpp"

#include "server-stub/store/names.hpp"

namespace pulsegrid::server::views {

std::vector<FailureGroup> list_failure_groups(Database& database, std::int64_t limit) {
  auto rows = database.query(R"(
      SELECT g.resource, g.driver_version, signature, g.failures, recovered, name, host_id, device_name,
        last_seen, problem, log
      FROM (SELECT * FROM failure_groups ORDER BY last_seen DESC LIMIT ?) g
        JOIN tasks t ON t.id = last_task_id LEFT JOIN failures ON task_id = t.id
      ORDER BY g.failures DESC, last_seen DESC)",
                             limit);
  std::vector<FailureGroup> groups;
  FailureGroup group;
  auto& latest = group.latest;
  while (rows.next(group.resource, group.driver_version, group.signature, group.failures, group.recovered,
                   latest.task, latest.host_id, latest.device, latest.time_unix_s, latest.problem,
                   latest.log)) {
    groups.push_back(group);
  }
  return groups;
}

std::vector<FailedWorkUnit> list_failed_work_units(Database& database, std::int64_t limit) {
  auto rows = database.query(R"(
      SELECT w.id, b.name, label, problem FROM work_units w INDEXED BY work_units_failed
        JOIN batches b ON b.id = w.batch_id JOIN series s ON s.id = first_series_id
      WHERE w.state = 'failed' LIMIT ?)",
                             limit);
  std::vector<FailedWorkUnit> units;
  FailedWorkUnit unit;
  for (Id id = 0; rows.next(id, unit.batch, unit.series, unit.problem);) {
    unit.work_unit = work_unit_name(id);
    unit.reasons = database.column<std::string>(
        "SELECT name || ': ' || problem FROM tasks WHERE work_unit_id = ? AND problem != '' ORDER BY number",
        id);
    units.push_back(unit);
  }
  return units;
}

}  // namespace pulsegrid::server::views
