#include "server-stub/scheduling/scheduler.hpp"

#include "server-stub/volunteers/accounts.hpp"
#include "server-stub/scheduling/dispatcher.hpp"
#include "server-stub/validation/lifecycle.hpp"

namespace pulsegrid::server {
namespace {

constexpr int scheduler_version = 720;
constexpr double unknown_key_delay_s = 3600;

void abort_useless_tasks(Database& database, const Host& host, const std::vector<protocol::HeldTask>& held,
                         protocol::SchedulerReply& reply) {
  for (const auto& [name, app_version] : held) {
    const auto task = find_task(database, name);
    if (!task || task->account_id != host.account_id || !task->can_deliver) reply.aborted.push_back(name);
  }
}

}  // namespace

protocol::SchedulerReply answer_scheduler_request(Project& project, const protocol::SchedulerRequest& request,
                                                  UnixTime now) {
  auto& database = project.database;
  protocol::SchedulerReply reply{.scheduler_version = scheduler_version,
                                 .master_url = project.url.text(),
                                 .project_name = project.name,
                                 .ignore_duration_correction = true};
  const auto account = authenticate(database, request.authenticator);
  if (!account) {
    reply.messages.push_back({"This project knows no account with that key; attach to it again", "notice"});
    reply.request_delay_s = unknown_key_delay_s;
    return reply;
  }
  reply.user_name = account->name;

  auto transaction = database.begin_writing();
  const auto host = record_host(database, account->id, request, now);
  if (host.is_newly_assigned) reply.host_id = host.id;
  for (const auto& report : request.reports) {
    take_report(database, account->id, report, now);
    reply.acknowledged.push_back(report.name);
  }
  expire_tasks(database, now);

  Dispatcher dispatcher(project, host, request, reply, now);
  if (request.held_tasks) {
    abort_useless_tasks(database, host, *request.held_tasks, reply);
    dispatcher.resend_lost_tasks(*request.held_tasks);
  }
  dispatcher.send_new_tasks();
  transaction.commit();
  return reply;
}

}  // namespace pulsegrid::server
