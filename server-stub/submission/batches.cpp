#include "server-stub/submission/batches.hpp"

#include <cmath>

#include "common/error.hpp"
#include "common/text.hpp"
#include "server-stub/validation/review.hpp"

namespace pulsegrid::server {

Id find_batch(Database& database, const std::string& name) {
  const Id id = database.value<Id>("SELECT id FROM batches WHERE name = ?", name);
  if (id == 0)
    throw Error(ExitCode::bad_input, "no batch is called \"{}\"; `status` lists them", printable(name));
  return id;
}

void store_policy(Database& database, Id batch_id, const Policy& policy) {
  const auto set = [&](std::string_view column, const auto& value) {
    database.run(fmt::format("UPDATE batches SET {} = ? WHERE id = ?", column), value, batch_id);
  };
  if (policy.priority) set("priority", *policy.priority);
  if (policy.quorum) set("quorum", *policy.quorum);
  if (policy.spot_check) set("spot_check", *policy.spot_check);
  if (policy.deadline_days) set("lifetime_s", std::ceil(*policy.deadline_days * day_s));
}

void set_policy(Database& database, Id batch_id, const Policy& policy, UnixTime now) {
  auto transaction = database.begin_writing();
  store_policy(database, batch_id, policy);
  transaction.commit();
  if (!policy.quorum) return;
  // Even if the quorum is as it was, since the call that changed it may have been interrupted.
  const auto units = database.column<Id>(R"(
      SELECT id FROM work_units WHERE batch_id = ?
        AND (state IN ('running', 'awaiting') OR (state = 'queued' AND tasks_wanted != ?)))",
                                         batch_id, *policy.quorum);
  write_in_turns(database, units, [&](Id id) { review_work_unit(database, id, now); });
}

void set_paused(Database& database, Id batch_id, bool is_paused) {
  if (database.value<bool>("SELECT state = 'cancelled' FROM batches WHERE id = ?", batch_id)) {
    throw Error(ExitCode::bad_input, "that batch is cancelled; `retry` starts it again");
  }
  database.commit("UPDATE batches SET state = ? WHERE id = ?", is_paused ? "paused" : "active", batch_id);
}

std::int64_t cancel_batch(Database& database, Id batch_id, UnixTime now) {
  database.commit("UPDATE batches SET state = 'cancelled' WHERE id = ?", batch_id);
  const auto units = database.column<Id>(
      "SELECT id FROM work_units WHERE batch_id = ? AND state IN ('queued', 'running', 'awaiting')",
      batch_id);
  write_in_turns(database, units, [&](Id id) { cancel_work_unit(database, id, now); });
  return std::ssize(units);
}

std::int64_t retry_batch(Database& database, Id batch_id, UnixTime now) {
  database.commit("UPDATE batches SET state = 'active' WHERE id = ? AND state = 'cancelled'", batch_id);
  const auto units = database.column<Id>(
      "SELECT id FROM work_units WHERE batch_id = ? AND state IN ('failed', 'cancelled')", batch_id);
  write_in_turns(database, units, [&](Id id) { reopen_work_unit(database, id, now); });
  return std::ssize(units);
}

}  // namespace pulsegrid::server
