#include "server-stub/views/status.hpp"

namespace pulsegrid::server::views {
namespace {

std::vector<Ban> list_bans(Database& database) {
  auto rows = database.query("SELECT kind, subject, reason FROM bans");
  std::vector<Ban> bans;
  for (Ban ban; rows.next(ban.kind, ban.subject, ban.reason);) bans.push_back(ban);
  return bans;
}

}  // namespace

Status gather_status(Project& project, std::int64_t limit, UnixTime now) {
  auto& database = project.database;
  const auto snapshot = database.begin_reading();
  return {.name = project.name,
          .url = project.url.text(),
          .registration_open = database.value<bool>("SELECT registration_open FROM project"),
          .totals = take_census(database, now),
          .batches = list_batches(database, now),
          .tasks = count_tasks(database),
          .hosts = list_hosts(database, HostOrder::latest_call, limit),
          .failures = list_failure_groups(database, limit),
          .failed_work_units = list_failed_work_units(database, limit),
          .bans = list_bans(database)};
}

}  // namespace pulsegrid::server::views
