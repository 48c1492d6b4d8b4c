#include "server-stub/scheduling/picker.hpp"

namespace pulsegrid::server {
namespace {

/// Bounds a call's time, whatever the queue holds. A step passes over all of one account's or vendor's
/// copies.
constexpr int max_steps = 100;
constexpr Id last_id = std::numeric_limits<Id>::max();

constexpr const char* needs_another_account = "the queued work needs a second opinion from another account";
constexpr const char* needs_another_vendor =
    "the queued work needs a second opinion from another vendor's GPU";
constexpr const char* tried_too_recently = "the queued work went wrong twice on this host within the hour";

}  // namespace

Picker::Picker(Database& database, const Host& host, const Device& device, UnixTime now)
    : database_(database), host_(host), type_(device.type), now_(now), why_withheld_(needs_another_account) {}

Id Picker::next_work_unit(Id queue_id) {
  const Id id = next_second_opinion(queue_id);
  return id != 0 ? id : next_fresh(queue_id);
}

Id Picker::next_second_opinion(Id queue_id) {
  Place place{.id = last_id};
  for (int step = 0; step < max_steps && advance(queue_id, place); ++step) {
    if (place.account_id == host_.account_id) {
      place.id = last_id;
    } else if (!skips_for_another_vendor(place) && may_have(place.id)) {
      return place.id;
    }
  }
  return 0;
}

Id Picker::next_fresh(Id queue_id) {
  Place place;
  for (int step = 0; step < max_steps && advance(queue_id, place) && place.account_id == 0; ++step) {
    if (may_have(place.id)) return place.id;
  }
  return 0;
}

bool Picker::advance(Id queue_id, Place& place) {
  // SQLite does not seek on the id within a row value, so this takes a query for each column.
  auto& [vendor, account_id, id] = place;
  const auto seek = [&](std::string_view sql, const auto&... values) {
    return database_.query(sql, queue_id, values...).next(place.vendor, place.account_id, place.id);
  };
  return (id != last_id && seek(R"(
      SELECT held_vendor, held_account, id FROM work_units WHERE tasks_wanted > 0 AND queue_id = ?
        AND held_vendor = ? AND held_account = ? AND id > ? ORDER BY id LIMIT 1)",
                                vendor, account_id, id)) ||
         (account_id != last_id && seek(R"(
      SELECT held_vendor, held_account, id FROM work_units WHERE tasks_wanted > 0 AND queue_id = ?
        AND held_vendor = ? AND held_account > ? ORDER BY held_account, id LIMIT 1)",
                                        vendor, account_id)) ||
         seek(R"(
      SELECT held_vendor, held_account, id FROM work_units WHERE tasks_wanted > 0 AND queue_id = ?
        AND held_vendor > ? ORDER BY held_vendor, held_account, id LIMIT 1)",
              vendor);
}

bool Picker::skips_for_another_vendor(Place& place) {
  if (place.vendor != type_) return false;
  // Two accounts are enough to know that every copy has one to confirm it.
  const auto others = database_.column<Id>(R"(
      SELECT DISTINCT account_id FROM (SELECT account_id FROM vendor_activity WHERE vendor < ?1 UNION ALL
                                       SELECT account_id FROM vendor_activity WHERE vendor > ?1) LIMIT 2)",
                                           type_);
  if (others.empty() || others == std::vector{place.account_id}) return false;
  why_withheld_ = needs_another_vendor;
  const bool has_exception_ahead = others.size() == 1 && others[0] > place.account_id;
  place = {type_, has_exception_ahead ? others[0] - 1 : last_id, last_id};
  return true;
}

bool Picker::may_have(Id work_unit_id) {
  bool has_copy = false;
  int recent_tries = 0;
  database_
      .query(R"(SELECT max(account_id = ? AND state IN ('running', 'returned')),
                  sum(host_id = ? AND ended > ? AND number >= (SELECT first_counted FROM work_units WHERE id = ?4))
                FROM tasks WHERE work_unit_id = ?4)",
             host_.account_id, host_.id, now_ - retry_pause_s, work_unit_id)
      .next(has_copy, recent_tries);
  if (recent_tries >= 2) why_withheld_ = tried_too_recently;
  return !has_copy && recent_tries < 2;
}

void note_active_vendor(Database& database, const Host& host, const Device& device, UnixTime now) {
  if (device.gpu == nullptr) return;
  // The hour is precise enough, and spares most calls a write.
  database.run(R"(INSERT INTO vendor_activity VALUES (?1, ?2, ?3)
                  ON CONFLICT DO UPDATE SET last_asked = ?3 WHERE last_asked < ?3 - ?4)",
               device.type, host.account_id, now, hour_s);
}

void end_vendor_waits(Database& database, UnixTime now) {
  database.run("DELETE FROM vendor_activity WHERE last_asked < ?", now - vendor_patience_s);
  database.run(R"(UPDATE work_units SET held_vendor = '' WHERE id IN (
                    SELECT id FROM work_units WHERE tasks_wanted > 0 AND held_vendor != '' AND held_since < ?
                    LIMIT 1000))",
               now - vendor_patience_s);
}

}  // namespace pulsegrid::server
