#include "server-stub/status.hpp"

#include "server-stub/volunteers/accounts.hpp"
#include "server-stub/scheduling/task_files.hpp"

namespace pulsegrid::server {
namespace {

constexpr int max_recent_failures = 10;

std::vector<BatchStatus> list_batches(Database& database) {
  auto rows = database.query(R"(
      WITH stages AS MATERIALIZED (
        SELECT queue_id, CASE
          WHEN state != 'open' THEN state
          WHEN EXISTS (SELECT 1 FROM tasks WHERE work_unit_id = w.id AND state = 'returned') THEN 'awaiting'
          WHEN tasks_wanted < quorum THEN 'running'
          ELSE 'queued' END AS stage, count(*) AS units
        FROM work_units w GROUP BY queue_id, stage)
      SELECT b.id, bank_label, settings, sum(units * (stage = 'queued')), sum(units * (stage = 'running')),
        sum(units * (stage = 'awaiting')), sum(units * (stage = 'done')), sum(units * (stage = 'failed'))
      FROM stages JOIN queues q ON q.id = queue_id JOIN batches b ON b.id = batch_id GROUP BY b.id)");
  std::vector<BatchStatus> batches;
  for (BatchStatus batch; rows.next(batch.id, batch.bank, batch.settings, batch.queued, batch.running,
                                    batch.awaiting_second_opinion, batch.done, batch.failed);) {
    batches.push_back(batch);
  }
  return batches;
}

std::map<std::string, std::int64_t> count_tasks(Database& database) {
  auto rows = database.query("SELECT state, count(*) FROM tasks GROUP BY state");
  std::map<std::string, std::int64_t> counts;
  for (std::pair<std::string, std::int64_t> count; rows.next(count.first, count.second);)
    counts.insert(count);
  return counts;
}

std::vector<DeviceStatus> list_devices(Database& database, Id host_id) {
  auto rows = database.query(R"(SELECT type, count, name, opencl_version, driver_version, memory_bytes,
                                  max_allocation_bytes FROM devices WHERE host_id = ? ORDER BY position)",
                             host_id);
  std::vector<DeviceStatus> devices;
  for (DeviceStatus device;
       rows.next(device.type, device.count, device.name, device.opencl_version, device.driver_version,
                 device.memory_bytes, device.max_allocation_bytes);) {
    devices.push_back(device);
  }
  return devices;
}

std::vector<HostStatus> list_hosts(Database& database) {
  auto rows = database.query(R"(SELECT h.id, h.name, a.name, cpu_model, cpu_count, memory_bytes, last_contact,
                                  (SELECT count(*) FROM tasks WHERE host_id = h.id AND state = 'running'),
                                  last_refusal
                                FROM hosts h JOIN accounts a ON a.id = account_id
                                ORDER BY last_contact DESC, h.id)");
  std::vector<HostStatus> hosts;
  for (HostStatus host;
       rows.next(host.id, host.name, host.user, host.cpu_model, host.cpu_count, host.memory_bytes,
                 host.last_contact_unix_s, host.running_tasks, host.last_refusal);) {
    host.devices = list_devices(database, host.id);
    hosts.push_back(host);
  }
  return hosts;
}

std::vector<TaskFailure> list_recent_failures(Database& database) {
  auto rows = database.query(R"(SELECT name, host_id, problem, contents
                                FROM tasks JOIN failure_logs ON task_id = id
                                WHERE state = 'failed' ORDER BY ended DESC, id DESC LIMIT ?)",
                             max_recent_failures);
  std::vector<TaskFailure> failures;
  for (TaskFailure failure; rows.next(failure.task, failure.host_id, failure.problem, failure.log);) {
    failures.push_back(failure);
  }
  return failures;
}

std::vector<FailedWorkUnit> list_failed_work_units(Database& database) {
  auto rows = database.query("SELECT id, series_label, problem FROM work_units WHERE state = 'failed'");
  std::vector<FailedWorkUnit> units;
  FailedWorkUnit unit;
  for (Id id = 0; rows.next(id, unit.series, unit.problem);) {
    unit.work_unit = work_unit_name(id);
    units.push_back(unit);
  }
  return units;
}

}  // namespace

Status gather_status(Project& project) {
  auto& database = project.database;
  const auto snapshot = database.begin_reading();
  return {project.name,
          project.url.text(),
          count_accounts(database),
          list_batches(database),
          count_tasks(database),
          list_hosts(database),
          list_recent_failures(database),
          list_failed_work_units(database)};
}

}  // namespace pulsegrid::server
