#include "server-stub/submission/batches.hpp"

#include <cmath>

#include "common/error.hpp"
#include "common/text.hpp"
#include "server-stub/validation/review.hpp"

namespace pulsegrid::server {
namespace {

std::vector<Id> open_work_units(Database& database, Id batch_id) {
  return database.column<Id>(
      "SELECT id FROM work_units WHERE batch_id = ? AND state IN ('queued', 'running', 'awaiting')",
      batch_id);
}

}  // namespace

Id find_batch(Database& database, const std::string& name) {
  const Id id = database.value<Id>("SELECT id FROM batches WHERE name = ?", name);
  if (id == 0)
    throw Error(ExitCode::bad_input, "no batch is called \"{}\"; `status` lists them", printable(name));
  return id;
}

bool store_policy(Database& database, Id batch_id, const Policy& policy) {
  const auto set = [&](std::string_view column, const auto& value) {
    return database.value<bool>(
        fmt::format("UPDATE batches SET {0} = ?1 WHERE id = ?2 AND {0} != ?1 RETURNING 1", column), value,
        batch_id);
  };
  if (policy.priority) set("priority", *policy.priority);
  if (policy.spot_check) set("spot_check", *policy.spot_check);
  if (policy.deadline_days) set("lifetime_s", std::ceil(*policy.deadline_days * day_s));
  return policy.quorum && set("quorum", *policy.quorum);
}

void set_policy(Database& database, Id batch_id, const Policy& policy, UnixTime now) {
  auto transaction = database.begin_writing();
  const bool has_new_quorum = store_policy(database, batch_id, policy);
  transaction.commit();
  if (!has_new_quorum) return;
  write_in_turns(database, open_work_units(database, batch_id),
                 [&](Id id) { review_work_unit(database, id, now); });
}

void set_paused(Database& database, Id batch_id, bool is_paused) {
  if (database.value<bool>("SELECT state = 'cancelled' FROM batches WHERE id = ?", batch_id)) {
    throw Error(ExitCode::bad_input, "that batch is cancelled; `retry` starts it again");
  }
  database.commit("UPDATE batches SET state = ? WHERE id = ?", is_paused ? "paused" : "active", batch_id);
}

std::int64_t cancel_batch(Database& database, Id batch_id, UnixTime now) {
  database.commit("UPDATE batches SET state = 'cancelled' WHERE id = ?", batch_id);
  const auto units = open_work_units(database, batch_id);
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
