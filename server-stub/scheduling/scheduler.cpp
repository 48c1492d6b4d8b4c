#include "server-stub/scheduling/scheduler.hpp"

#include <fmt/core.h>

#include <set>

#include "server-stub/scheduling/dispatcher.hpp"
#include "server-stub/validation/failures.hpp"
#include "server-stub/validation/lifecycle.hpp"
#include "server-stub/validation/reports.hpp"
#include "server-stub/volunteers/accounts.hpp"
#include "server-stub/volunteers/bans.hpp"

namespace pulsegrid::server {
namespace {

constexpr int scheduler_version = 720;
constexpr UnixTime throughput_memory_s = 7 * day_s;

void turn_away(protocol::SchedulerReply& reply, std::string reason) {
  reply.messages.push_back({std::move(reason), "notice"});
  reply.request_delay_s = hour_s;
}

/// Why the host is not welcome; empty if it is.
std::string describe_ban(Database& database, const Host& host) {
  for (const BanSubject& subject : {BanSubject{"account", std::to_string(host.account_id)},
                                    BanSubject{"host", std::to_string(host.id)}}) {
    if (const auto reason = find_ban(database, subject)) {
      return fmt::format("No work: this {} is banned: {}", subject.kind, *reason);
    }
  }
  return {};
}

/// Stops the tasks that the host holds in vain, and returns those that it should hold but does not.
std::vector<TaskName> reconcile(Database& database, const Host& host,
                                const std::vector<protocol::HeldTask>& held,
                                protocol::SchedulerReply& reply) {
  std::set<std::string_view> unexplained;
  for (const auto& task : held) unexplained.insert(task.name);
  std::vector<TaskName> lost;
  auto running = database.query(R"(SELECT w.id, number, w.state = 'done' FROM tasks t
                                   JOIN work_units w ON w.id = work_unit_id
                                   WHERE host_id = ? AND t.state = 'running')",
                                host.id);
  TaskName name;
  for (bool is_surplus = false; running.next(name.work_unit_id, name.number, is_surplus);) {
    if (unexplained.erase(name.text()) == 0) {
      lost.push_back(name);
    } else if (is_surplus) {
      reply.aborted_if_not_started.push_back(name.text());
    }
  }
  for (const auto text : unexplained) {
    const auto parsed = parse_task_name(text);
    const auto task = parsed ? find_task(database, *parsed) : std::nullopt;
    if (!task || task->account_id != host.account_id || !task->can_deliver) reply.aborted.emplace_back(text);
  }
  return lost;
}

}  // namespace

protocol::SchedulerReply Scheduler::answer(const protocol::SchedulerRequest& request, UnixTime now) {
  auto& database = project_.database;
  protocol::SchedulerReply reply{.scheduler_version = scheduler_version,
                                 .master_url = project_.url.text(),
                                 .project_name = project_.name,
                                 .ignore_duration_correction = true};
  const auto account = authenticate(database, request.authenticator);
  if (!account) {
    turn_away(reply, "This project knows no account with that key; attach to it again");
    return reply;
  }
  reply.user_name = account->name;
  const auto host = record_host(database, account->id, request, now);
  if (!host) {
    turn_away(reply,
              fmt::format("No work: an account may add {0} hosts a day that have no valid result yet, and "
                          "this one has added {0}",
                          max_unproven_hosts));
    return reply;
  }
  if (host->is_newly_assigned) reply.host_id = host->id;

  const auto ban = describe_ban(database, *host);
  for (const auto& report : request.reports) {
    if (ban.empty()) take_report(database, templates_, account->id, report, now);
    reply.acknowledged.push_back(report.name);
  }
  const auto lost =
      request.held_tasks ? reconcile(database, *host, *request.held_tasks, reply) : std::vector<TaskName>();
  if (!ban.empty()) {
    record_refusal(database, *host, ban);
    turn_away(reply, ban);
    return reply;
  }
  const auto release = apps_.release_for(request);
  Dispatcher dispatcher(project_, *host, request, release.get(), reply, now);
  for (const auto& name : lost) dispatcher.resend(name);
  dispatcher.send_new_tasks();
  return reply;
}

void Scheduler::keep_house(UnixTime now) {
  expire_tasks(project_.database, now);
  end_vendor_waits(project_.database, now);
  forget_old_failures(project_.database, now);
  project_.database.run("DELETE FROM throughput WHERE minute < ?", (now - throughput_memory_s) / 60);
}

}  // namespace pulsegrid::server
