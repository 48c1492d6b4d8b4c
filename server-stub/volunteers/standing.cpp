#include "server-stub/volunteers/standing.hpp"

namespace pulsegrid::server {
namespace {

constexpr int max_earned_quota = 2000;
constexpr double credit_per_operation = 200 / (1e9 * day_s);

/// Enough to keep each core or card busy until its first results are in.
int starting_quota(int processors) { return 4 * std::clamp(processors, 2, 16); }

}  // namespace

Standing load_standing(Database& database, Id host_id, const Device& device, UnixTime now) {
  Standing standing;
  database
      .query(R"(
      SELECT quota + ?4, iif(strikes_since > ?3, strikes, 0), streak >= ?5, flops,
        (SELECT count(*) FROM tasks WHERE host_id = ?1 AND state = 'running' AND resource = ?2) +
        (SELECT count(*) FROM tasks WHERE host_id = ?1 AND state = 'returned' AND resource = ?2 AND sent > ?3)
      FROM devices WHERE host_id = ?1 AND type = ?2)",
             host_id, device.type, now - day_s, starting_quota(device.count), proven_streak)
      .next(standing.quota, standing.strikes, standing.is_proven, standing.measured_flops,
            standing.unproven_tasks);
  return standing;
}

void reward(Database& database, Id task_id, bool is_confirmed) {
  Id account_id = 0;
  Id host_id = 0;
  std::string resource;
  std::string driver_version;
  double operations = 0;
  double elapsed_s = 0;
  bool was_paid = false;  // An account can return a late copy and its replacement too.
  database
      .query(R"(SELECT account_id, host_id, resource, driver_version, operations, elapsed_time_s,
                  EXISTS (SELECT 1 FROM tasks WHERE work_unit_id = w.id AND account_id = t.account_id
                            AND credit > 0)
                FROM tasks t JOIN work_units w ON w.id = work_unit_id WHERE t.id = ?)",
             task_id)
      .next(account_id, host_id, resource, driver_version, operations, elapsed_s, was_paid);

  // Credit follows the work, never what the host claims.
  const double credit = was_paid ? 0 : operations * credit_per_operation;
  database.run("UPDATE tasks SET credit = ? WHERE id = ?", credit, task_id);
  database.run("UPDATE accounts SET credit = credit + ?, valid_tasks = valid_tasks + 1 WHERE id = ?", credit,
               account_id);
  database.run("UPDATE hosts SET credit = credit + ?, valid_tasks = valid_tasks + 1 WHERE id = ?", credit,
               host_id);
  // A task of under a minute says more about starting up than about speed.
  const double flops = elapsed_s >= 60 ? operations / elapsed_s : 0;
  database.run(R"(UPDATE devices SET quota = min(quota + 1, ?1), strikes = max(strikes - 1, 0),
                    streak = streak + ?2,
                    flops = CASE WHEN ?3 = 0 THEN flops WHEN flops = 0 THEN ?3 ELSE 0.8 * flops + 0.2 * ?3 END
                  WHERE host_id = ?4 AND type = ?5 AND driver_version = ?6)",
               max_earned_quota, static_cast<int>(is_confirmed), flops, host_id, resource, driver_version);
}

void penalise(Database& database, Id task_id, Waste waste, UnixTime now) {
  database.run(R"(
      UPDATE devices SET quota = iif(?1, quota / 2, quota), streak = iif(?1, 0, streak),
        strikes = iif(strikes_since > ?2 - ?3, strikes, 0) + 1,
        strikes_since = iif(strikes_since > ?2 - ?3 AND strikes > 0, strikes_since, ?2)
      WHERE (host_id, type, driver_version) = (SELECT host_id, resource, driver_version FROM tasks WHERE id = ?4))",
               static_cast<int>(waste == Waste::broken), now, day_s, task_id);
}

}  // namespace pulsegrid::server
