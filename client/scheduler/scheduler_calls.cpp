#include "client/scheduler/scheduler_calls.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "client/scheduler/demand.hpp"
#include "client/scheduler/scheduler_reply.hpp"
#include "client/scheduler/scheduler_request.hpp"
#include "client/store/account_key.hpp"
#include "common/error.hpp"
#include "common/text.hpp"

namespace pulsegrid::client {
namespace {

constexpr std::uint64_t max_reply_bytes = 8 << 20;
constexpr std::size_t max_message_bytes = 2000;
constexpr double shortest_call_interval_s = 60;

std::string messages_in(const protocol::SchedulerReply& reply, const std::string& key) {
  std::string text;
  for (const auto& message : reply.messages) text += (text.empty() ? "" : " | ") + message.text;
  for (const auto& type : reply.unusable_resources)
    text += fmt::format("{}It has no app for {}", text.empty() ? "" : " | ", type);
  return printable(without_key(text, key).substr(0, max_message_bytes));
}

void adopt_host_id(Project& project, const protocol::SchedulerReply& reply) {
  if (reply.host_id <= 0 || reply.host_id == project.host_id) return;
  project.host_id = reply.host_id;
  project.sequence_number = 0;
}

}  // namespace

void SchedulerCalls::step() {
  if (is_calling_ || context_.machine.processors.empty()) return;
  const Project* const supplier = project_to_ask(context_);
  auto& projects = context_.store.projects();
  auto entry = projects.upper_bound(last_called_id_);
  for (std::size_t tried = 0; tried < projects.size() && !is_calling_; ++tried, ++entry) {
    if (entry == projects.end()) entry = projects.begin();
    auto& project = entry->second;
    try {
      if (&project == supplier || is_call_due(project)) call(project, &project == supplier);
    } catch (const Error& error) {
      note_failure(project, error.what());
    }
  }
}

bool SchedulerCalls::is_call_due(const Project& project) const {
  const double now_s = context_.now_s();
  return now_s >= project.next_call_s() && ((project.call_due_s && now_s >= *project.call_due_s) ||
                                            count_in_state(context_, project, TaskState::reporting) > 0);
}

void SchedulerCalls::call(Project& project, bool asks_for_work) {
  const auto request = make_request(context_, project, asks_for_work);
  // Stored first: a server takes a number below one that it has seen for another computer.
  ++project.sequence_number;
  context_.store.save(project);
  context_.store.require_commit();
  last_called_id_ = project.id;
  context_.transport.start({.url = project.scheduler_url,
                            .body = protocol::format_scheduler_request(request),
                            .max_reply_bytes = max_reply_bytes},
                           [this, id = project.id, request, asks_for_work](const HttpReply& http) {
                             is_calling_ = false;
                             const auto entry = context_.store.projects().find(id);
                             if (entry == context_.store.projects().end()) return;
                             on_reply(entry->second, request, asks_for_work, http);
                             context_.store.save(entry->second);
                             context_.store.commit();
                           });
  is_calling_ = true;
}

void SchedulerCalls::on_reply(Project& project, const protocol::SchedulerRequest& request,
                              bool asked_for_work, const HttpReply& http) {
  if (!http.problem.empty()) return note_failure(project, "cannot reach the scheduler: " + http.problem);
  protocol::SchedulerReply reply;
  try {
    reply = protocol::parse_scheduler_reply(http.body);
  } catch (const Error& error) {
    const auto problem = without_key(error.what(), request.authenticator).substr(0, max_message_bytes);
    return note_failure(project, "cannot understand the scheduler: " + printable(problem));
  }
  if (reply.project_is_down) {
    note_failure(project, "the project is down. " + messages_in(reply, request.authenticator));
  } else {
    take_reply(project, request, asked_for_work, reply);
  }
  adopt_delays(project, reply);
}

void SchedulerCalls::adopt_delays(Project& project, const protocol::SchedulerReply& reply) {
  const double delay_s =
      reply.request_delay_s > 0 ? std::min(reply.request_delay_s, Project::longest_delay_s) : 0;
  project.quiet_until_s = context_.now_s() + delay_s;
  project.quiet_until_unix_s = delay_s > 0 ? context_.now_unix_s() + delay_s : 0;
  project.call_due_s.reset();
  if (reply.next_request_delay_s > 0) {
    project.call_due_s = context_.now_s() + std::max(reply.next_request_delay_s, shortest_call_interval_s);
  }
}

void SchedulerCalls::take_reply(Project& project, const protocol::SchedulerRequest& request,
                                bool asked_for_work, const protocol::SchedulerReply& reply) {
  adopt_host_id(project, reply);
  const auto effect = apply_to_tasks(context_, project, request, reply);
  auto message = messages_in(reply, request.authenticator);
  const bool was_out_of_work = project.is_out_of_work;
  if (asked_for_work) project.is_out_of_work = effect.accepted + effect.refused == 0;
  if (asked_for_work && project.is_out_of_work) {
    project.work.fail(context_.now_s());
    message = message.empty() ? "got no work, and no reason" : "got no work; the server says: " + message;
  }
  if (!message.empty() && !(was_out_of_work && message == project.message))
    spdlog::info("{}: {}", project.name, message);
  if (asked_for_work || !message.empty() || !project.is_out_of_work) project.message = message;

  // Either leaves reports to make, and calling again at once could go on for ever.
  if (effect.acknowledged < request.reports.size() || effect.refused > 0) {
    project.contact.fail(context_.now_s());
  } else {
    project.contact = {};
  }
}

void SchedulerCalls::note_failure(Project& project, const std::string& problem) {
  const double now_s = context_.now_s();
  project.contact.fail(now_s);
  project.is_out_of_work = false;
  project.message = trim(problem);
  spdlog::warn("{}: {}; next try in {:.0f} s", project.name, project.message,
               project.contact.until_s - now_s);
}

}  // namespace pulsegrid::client
