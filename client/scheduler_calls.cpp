#include "client/scheduler_calls.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "client/account_key.hpp"
#include "client/scheduler_reply.hpp"
#include "client/scheduler_request.hpp"
#include "common/error.hpp"
#include "common/text.hpp"

namespace pulsegrid::client {
namespace {

constexpr std::uint64_t max_reply_bytes = 8 << 20;
constexpr std::size_t max_message_bytes = 2000;
constexpr double longest_server_delay_s = 86400;

std::string messages_in(const protocol::SchedulerReply& reply, const std::string& key) {
  std::string text;
  for (const auto& message : reply.messages) text += (text.empty() ? "" : " | ") + message.text;
  return printable(without_key(text, key).substr(0, max_message_bytes));
}

void adopt_host_id(Project& project, const protocol::SchedulerReply& reply) {
  if (reply.host_id <= 0 || reply.host_id == project.host_id) return;
  project.host_id = reply.host_id;
  project.sequence_number = 0;
}

}  // namespace

void SchedulerCalls::step() {
  auto& projects = context_.store.projects();
  auto entry = projects.upper_bound(last_called_id_);
  for (std::size_t tried = 0; tried < projects.size() && !is_calling_; ++tried, ++entry) {
    if (entry == projects.end()) entry = projects.begin();
    auto& project = entry->second;
    if (!project.contact.is_over(context_.now_unix_s())) continue;
    if (has_reports_for(context_, project) || wants_work_from(context_, project)) call(project);
  }
}

void SchedulerCalls::call(Project& project) {
  const bool asks_for_work = wants_work_from(context_, project);
  const auto request = make_request(context_, project);
  // Stored first: a server takes a number below one that it has seen for another computer.
  ++project.sequence_number;
  context_.store.save(project);
  is_calling_ = true;
  last_called_id_ = project.id;
  context_.transport.start({.url = project.scheduler_url,
                            .body = protocol::format_scheduler_request(request),
                            .max_reply_bytes = max_reply_bytes},
                           [this, &project, request, asks_for_work](const HttpReply& http) {
                             is_calling_ = false;
                             out_of_work_.erase(project.id);
                             on_reply(project, request, asks_for_work, http);
                             context_.store.save(project);
                           });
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
  const double delay_s = std::clamp(reply.request_delay_s, 0.0, longest_server_delay_s);
  if (delay_s > 0)
    project.contact.until_unix_s = std::max(project.contact.until_unix_s, context_.now_unix_s() + delay_s);
}

void SchedulerCalls::take_reply(Project& project, const protocol::SchedulerRequest& request,
                                bool asked_for_work, const protocol::SchedulerReply& reply) {
  adopt_host_id(project, reply);
  const auto effect = apply_to_tasks(context_, project, request, reply);
  auto message = messages_in(reply, request.authenticator);
  if (asked_for_work && effect.accepted + effect.refused == 0) {
    out_of_work_.insert(project.id);
    project.work.fail(context_.now_unix_s());
    message = message.empty() ? "got no work, and no reason" : "got no work; the server says: " + message;
  }
  if (!message.empty()) spdlog::info("{}: {}", project.name, message);
  project.message = message;

  // Either leaves reports to make, and calling again at once could go on for ever.
  if (effect.acknowledged < request.reports.size() || effect.refused > 0) {
    project.contact.fail(context_.now_unix_s());
  } else {
    project.contact = {};
  }
}

void SchedulerCalls::note_failure(Project& project, const std::string& problem) {
  const double now_unix_s = context_.now_unix_s();
  project.contact.fail(now_unix_s);
  project.message = trim(problem);
  spdlog::warn("{}: {}; next try in {:.0f} s", project.name, project.message,
               project.contact.until_unix_s - now_unix_s);
}

}  // namespace pulsegrid::client
