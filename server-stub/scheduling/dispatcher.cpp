#include "server-stub/scheduling/dispatcher.hpp"

#include <fmt/format.h>

#include <set>

#include "common/text.hpp"
#include "server-stub/validation/lifecycle.hpp"

namespace pulsegrid::server {
namespace {

constexpr std::size_t max_reasons = 4;
constexpr const char* nothing_queued = "no work is queued";
constexpr const char* needs_another_account = "the queued work needs a second opinion from another account";
constexpr const char* tried_too_recently = "the queued work went wrong twice on this host within the hour";

struct LostTask {
  Assignment assignment;
  Id id = 0;
  Id queue_id = 0;
  std::string resource;
  int times_sent = 0;
};

std::vector<LostTask> find_lost_tasks(Database& database, Id host_id,
                                      const std::vector<protocol::HeldTask>& held) {
  std::set<std::string_view> held_names;
  for (const auto& task : held) held_names.insert(task.name);
  auto rows = database.query(R"(SELECT name, w.id, deadline, t.id, queue_id, resource, times_sent
                                FROM tasks t JOIN work_units w ON w.id = work_unit_id
                                WHERE host_id = ? AND t.state = 'running')",
                             host_id);
  std::vector<LostTask> lost;
  LostTask task;
  auto& [name, work_unit_id, deadline] = task.assignment;
  while (rows.next(name, work_unit_id, deadline, task.id, task.queue_id, task.resource, task.times_sent)) {
    if (!held_names.contains(name)) lost.push_back(task);
  }
  return lost;
}

}  // namespace

Dispatcher::Dispatcher(Project& project, const Host& host, const protocol::SchedulerRequest& request,
                       protocol::SchedulerReply& reply, UnixTime now)
    : project_(project),
      database_(project.database),
      host_(host),
      reply_(reply),
      now_(now),
      resources_(list_resources(request)),
      memory_bytes_(request.host.memory_bytes),
      disk_left_bytes_(usable_disk_bytes(request)) {}

void Dispatcher::resend_lost_tasks(const std::vector<protocol::HeldTask>& held) {
  for (const auto& task : find_lost_tasks(database_, host_.id, held)) {
    if (reply_.tasks.size() == max_tasks_per_reply) return;
    const auto queue = load_queue(task.queue_id);
    const auto resource = std::ranges::find(resources_, task.resource, &Resource::type);
    if (task.times_sent < max_times_sent && resource != resources_.end() &&
        misfit(queue, *resource).empty()) {
      database_.run("UPDATE tasks SET times_sent = times_sent + 1 WHERE id = ?", task.id);
      send(task.assignment, queue, *resource);
    } else {
      abandon_task(database_, {task.id, task.assignment.work_unit_id}, "its host lost it", now_);
    }
  }
}

void Dispatcher::send_new_tasks() {
  if (std::ranges::none_of(resources_, &Resource::wants_work)) return;
  std::vector<std::string> refusals;
  for (auto& resource : resources_) {
    for (const auto& reason : fill(resource)) {
      const bool is_routine = reason == nothing_queued || reason == needs_another_account;
      refusals.push_back(fmt::format("No work for {:.40}: {}", printable(resource.type), reason));
      reply_.messages.push_back({refusals.back(), is_routine ? "low" : "notice"});
    }
  }
  record_refusal(database_, host_, fmt::format("{}", fmt::join(refusals, ". ")));
}

Dispatcher::Queue Dispatcher::load_queue(Id id) {
  Queue queue{id};
  auto& needs = queue.needs;
  database_
      .query(R"(SELECT operations, host_memory_bytes, device_memory_bytes, device_allocation_bytes, disk_bytes
                FROM queues WHERE id = ?)",
             id)
      .next(needs.operations, needs.host_memory_bytes, needs.device_memory_bytes,
            needs.device_allocation_bytes, needs.disk_bytes);
  return queue;
}

Dispatcher::Queue Dispatcher::next_queue(Id previous) {
  return load_queue(database_.value<Id>(
      "SELECT min(queue_id) FROM work_units WHERE tasks_wanted > 0 AND queue_id > ?", previous));
}

Id Dispatcher::next_work_unit(const Queue& queue, Id previous) {
  return database_.value<Id>(R"(
      SELECT id FROM work_units w WHERE tasks_wanted > 0 AND queue_id = ? AND id > ?
        AND NOT EXISTS (SELECT 1 FROM tasks WHERE work_unit_id = w.id AND account_id = ?
                          AND state IN ('running', 'returned'))
        AND (SELECT count(*) FROM tasks WHERE work_unit_id = w.id AND host_id = ? AND ended > ?) < 2
      ORDER BY id LIMIT 1)",
                             queue.id, previous, host_.account_id, host_.id, now_ - retry_pause_s);
}

const char* Dispatcher::why_withheld(const Queue& queue) {
  const bool is_already_ours = database_.value<bool>(R"(
      SELECT 1 FROM tasks WHERE account_id = ? AND state IN ('running', 'returned')
        AND work_unit_id = (SELECT min(id) FROM work_units WHERE tasks_wanted > 0 AND queue_id = ?))",
                                                     host_.account_id, queue.id);
  return is_already_ours ? needs_another_account : tried_too_recently;
}

std::vector<std::string> Dispatcher::fill(Resource& resource) {
  if (!has_room_for(resource)) return {};
  const auto tasks_before = reply_.tasks.size();
  std::vector<std::string> reasons;
  for (auto queue = next_queue(0); queue.id != 0 && has_room_for(resource); queue = next_queue(queue.id)) {
    const auto broken = misfit(queue, resource);
    if (broken.empty()) drain(queue, resource);
    if (reply_.tasks.size() > tasks_before) continue;
    auto reason = broken.empty() ? why_withheld(queue) : fmt::format("{}", fmt::join(broken, "; "));
    if (reasons.size() < max_reasons && std::ranges::count(reasons, reason) == 0) {
      reasons.push_back(std::move(reason));
    }
  }
  if (reply_.tasks.size() > tasks_before) return {};
  if (reasons.empty()) reasons.emplace_back(nothing_queued);
  return reasons;
}

void Dispatcher::drain(const Queue& queue, Resource& resource) {
  for (Id unit = 0; has_room_for(resource) && misfit(queue, resource).empty();) {
    unit = next_work_unit(queue, unit);
    if (unit == 0) return;
    send(create_task(unit, resource), queue, resource);
  }
}

bool Dispatcher::has_room_for(const Resource& resource) const {
  return resource.wants_work() && reply_.tasks.size() < max_tasks_per_reply;
}

std::vector<std::string> Dispatcher::misfit(const Queue& queue, const Resource& resource) const {
  return broken_rules(queue.needs, resource, memory_bytes_, disk_left_bytes_);
}

Assignment Dispatcher::create_task(Id work_unit_id, const Resource& resource) {
  const auto number = database_.value<int>("SELECT count(*) FROM tasks WHERE work_unit_id = ?", work_unit_id);
  Assignment assignment{fmt::format("{}_{}", work_unit_name(work_unit_id), number), work_unit_id,
                        now_ + task_lifetime_s};
  database_.run(R"(INSERT INTO tasks (name, work_unit_id, account_id, host_id, resource, sent, deadline)
                   VALUES (?, ?, ?, ?, ?, ?, ?))",
                assignment.task_name, work_unit_id, host_.account_id, host_.id, resource.type, now_,
                assignment.deadline);
  database_.run("UPDATE work_units SET tasks_wanted = tasks_wanted - 1 WHERE id = ?", work_unit_id);
  return assignment;
}

void Dispatcher::send(const Assignment& assignment, const Queue& queue, Resource& resource) {
  add_to_reply(project_, assignment, queue.needs, resource, reply_);
  resource.demand.work_s -= queue.needs.operations / resource.flops;
  resource.demand.idle_instances -= 1;
  disk_left_bytes_ -= queue.needs.disk_bytes;
}

}  // namespace pulsegrid::server
