#include "server-stub/volunteers/bans.hpp"

#include "common/error.hpp"
#include "common/text.hpp"
#include "server-stub/validation/lifecycle.hpp"

namespace pulsegrid::server {

std::optional<std::string> find_ban(Database& database, const BanSubject& subject) {
  auto rows =
      database.query("SELECT reason FROM bans WHERE kind = ? AND subject = ?", subject.kind, subject.name);
  if (std::string reason; rows.next(reason)) return reason;
  return std::nullopt;
}

std::int64_t ban(Database& database, const BanSubject& subject, const std::string& reason, UnixTime now) {
  const auto& [kind, name] = subject;
  if (kind != "driver" &&
      !database.value<bool>(fmt::format("SELECT 1 FROM {}s WHERE id = ?1 AND id || '' = ?1", kind), name)) {
    throw Error(ExitCode::bad_input, "no {} has the id {}; `status` lists them", kind, printable(name));
  }
  if (name.empty()) throw Error(ExitCode::usage, "the driver's version is empty");
  database.commit("INSERT OR REPLACE INTO bans VALUES (?, ?, ?)", kind, name, reason);

  const auto tasks = database.column<Id>(fmt::format(R"(SELECT id FROM tasks INDEXED BY tasks_live_by_host
                     WHERE (state = 'running' OR state = 'returned') AND {} = ?)",
                                                     kind == "driver" ? "driver_version" : kind + "_id"),
                                         name);
  write_in_turns(database, tasks, [&](Id task) {
    withdraw_task(database, task, fmt::format("its {} was banned", subject.kind), now);
  });
  return std::ssize(tasks);
}

void lift_ban(Database& database, const BanSubject& subject) {
  if (!find_ban(database, subject)) {
    throw Error(ExitCode::bad_input, "{} {} is not banned", subject.kind, printable(subject.name));
  }
  database.commit("DELETE FROM bans WHERE kind = ? AND subject = ?", subject.kind, subject.name);
}

}  // namespace pulsegrid::server
