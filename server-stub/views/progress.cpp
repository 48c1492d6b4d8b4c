#include "server-stub/views/progress.hpp"

namespace pulsegrid::server::views {
namespace {

constexpr UnixTime minute_s = 60;

/// Each batch's operations a second, over the last hour or, if it finished nothing then, the last day.
std::map<Id, double> recent_rates(Database& database, UnixTime now) {
  std::map<Id, double> rates;
  for (const UnixTime window_s : {hour_s, day_s}) {
    // A batch that is younger than the window has had only its age to work in.
    auto rows = database.query(R"(
        SELECT batch_id, operations / max(1, ?2 - max(?1 * 60, created)) FROM batches JOIN (
          SELECT batch_id, sum(operations) AS operations FROM throughput WHERE minute >= ?1 GROUP BY batch_id)
        ON id = batch_id WHERE operations > 0)",
                               (now - window_s) / minute_s, now);
    for (std::pair<Id, double> rate; rows.next(rate.first, rate.second);) rates.insert(rate);
  }
  return rates;
}

}  // namespace

std::vector<BatchStatus> list_batches(Database& database, UnixTime now) {
  const auto rates = recent_rates(database, now);
  auto rows = database.query(R"(
      SELECT id, name, b.state, priority, bank_label, settings, series, series_done,
        sum(work_units * (p.state = 'queued')), sum(work_units * (p.state = 'running')),
        sum(work_units * (p.state = 'awaiting')), sum(work_units * (p.state = 'done')),
        sum(work_units * (p.state = 'failed')), sum(work_units * (p.state = 'cancelled')),
        sum(operations * (p.state = 'done')) / sum(operations),
        sum(operations * (p.state IN ('queued', 'running', 'awaiting')))
      FROM batches b JOIN batch_progress p ON batch_id = id GROUP BY id)");
  std::vector<BatchStatus> batches;
  double operations_left = 0;
  for (BatchStatus row;
       rows.next(row.id, row.name, row.state, row.priority, row.bank, row.settings, row.series,
                 row.series_done, row.queued, row.running, row.awaiting_second_opinion, row.done, row.failed,
                 row.cancelled, row.fraction_done, operations_left);) {
    auto& batch = batches.emplace_back(row);
    if (batch.state != "cancelled" && batch.open() == 0) batch.state = "finished";
    if (batch.state == "active" && rates.contains(batch.id)) {
      batch.time_left_s = operations_left / rates.at(batch.id);
    }
  }
  return batches;
}

std::map<std::string, std::int64_t> count_tasks(Database& database) {
  auto rows = database.query("SELECT state, tasks FROM task_counts WHERE tasks > 0");
  std::map<std::string, std::int64_t> counts;
  for (std::pair<std::string, std::int64_t> count; rows.next(count.first, count.second);)
    counts.insert(count);
  return counts;
}

Throughput measure_throughput(Database& database, UnixTime now) {
  const bool by_hour = database
                           .query(R"(SELECT 1 FROM throughput WHERE minute > ?1 / 60 AND minute <= ?2 / 60
                                     UNION ALL SELECT 1 FROM failures WHERE time > ?1 AND time <= ?2)",
                                  now - 2 * day_s, now - hour_s)
                           .next();
  Throughput found{.span_s = by_hour ? hour_s : minute_s};
  const UnixTime end = (now / minute_s + 1) * minute_s;
  for (UnixTime start = end - (by_hour ? 2 * day_s : hour_s); start < end; start += found.span_s) {
    const auto count = [&](const char* sql) {
      return database.value<double>(sql, start, start + found.span_s);
    };
    found.valid.push_back(
        count("SELECT sum(tasks) FROM throughput WHERE minute >= ? / 60 AND minute < ? / 60"));
    found.failed.push_back(count("SELECT count(*) FROM failures WHERE time >= ? AND time < ?"));
  }
  return found;
}

std::int64_t count_valid_tasks_since(Database& database, UnixTime since) {
  return database.value<std::int64_t>("SELECT sum(tasks) FROM throughput WHERE minute > ?", since / minute_s);
}

}  // namespace pulsegrid::server::views
