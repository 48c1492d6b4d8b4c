#include "server-stub/scheduling/dispatcher.hpp"

#include <fmt/format.h>

#include "common/text.hpp"
#include "server-stub/validation/lifecycle.hpp"
#include "server-stub/validation/review.hpp"
#include "server-stub/volunteers/secrets.hpp"

namespace pulsegrid::server {
namespace {

constexpr std::size_t max_reasons = 4;
constexpr const char* nothing_queued = "no work is queued";

std::string joined(const std::vector<std::string>& rules) {
  return fmt::format("{}", fmt::join(rules, "; "));
}

std::string quota_refusal(const Standing& standing) {
  return fmt::format(
      "quota: allows {} tasks that have not proved valid, has {} unfinished or unconfirmed and {} wasted "
      "within a "
      "day; each valid result raises it",
      standing.quota, standing.unproven_tasks, standing.strikes);
}

/// Uniform from 0 to 1, and unknown to hosts.
double secret_draw(const Project& project, const TaskName& task) {
  const auto digits = keyed_hash(project.secret, "spot check " + task.text()).substr(0, 8);
  return static_cast<double>(std::stoul(digits, nullptr, 16)) / 0x1p32;
}

}  // namespace

Dispatcher::Dispatcher(Project& project, const Host& host, const protocol::SchedulerRequest& request,
                       const Release* release, protocol::SchedulerReply& reply, UnixTime now)
    : project_(project),
      database_(project.database),
      host_(host),
      request_(request),
      release_(release),
      reply_(reply),
      now_(now),
      devices_(list_devices(request)),
      disk_left_bytes_(usable_disk_bytes(request)) {
  if (release != nullptr) disk_left_bytes_ -= std::min(disk_left_bytes_, release->download_bytes(request));
}

void Dispatcher::resend(const TaskName& name) {
  if (reply_.tasks.size() == max_tasks_per_reply) return;
  Id id = 0;
  Id queue_id = 0;
  double operations = 0;
  std::string type;
  bool is_wanted = false;
  Assignment assignment{name, host_.id};
  if (!database_
           .query(
               R"(SELECT t.id, queue_id, operations, resource, deadline, times_sent < ? AND w.state != 'done'
                     FROM tasks t JOIN work_units w ON w.id = work_unit_id
                     WHERE w.id = ? AND number = ? AND t.state = 'running')",
               max_times_sent, name.work_unit_id, name.number)
           .next(id, queue_id, operations, type, assignment.deadline, is_wanted)) {
    return;
  }
  auto needs = load_queue(queue_id).needs;
  needs.operations = operations;
  const auto device = std::ranges::find(devices_, type, &Device::type);
  if (!is_wanted || device == devices_.end() ||
      !misfit(needs, resource_for(*device), assignment.deadline - now_).empty()) {
    return abandon_task(database_, id, "its host lost it", now_);
  }
  database_.run("UPDATE tasks SET times_sent = times_sent + 1 WHERE id = ?", id);
  send(assignment, needs, resource_for(*device));
}

void Dispatcher::send_new_tasks() {
  std::vector<std::string> refusals;
  bool has_asked = false;
  for (const auto& device : devices_) {
    if (!wants_work(device.gpu == nullptr ? request_.cpu_demand : device.gpu->demand)) continue;
    has_asked = true;
    for (const auto& reason : fill(resource_for(device))) {
      // A notice is for what the volunteer can put right, which is a named rule.
      const bool is_routine = reason.find(':') == std::string::npos || reason.starts_with("quota");
      refusals.push_back(fmt::format("No work for {:.40}: {}", printable(device.type), reason));
      reply_.messages.push_back({refusals.back(), is_routine ? "low" : "notice"});
    }
  }
  if (has_asked) record_refusal(database_, host_, fmt::format("{}", fmt::join(refusals, ". ")));
}

Resource& Dispatcher::resource_for(const Device& device) {
  if (const auto found = resources_.find(device.type); found != resources_.end()) return found->second;
  return resources_[device.type] = make_resource(database_, host_.id, device, request_, release_, now_);
}

Dispatcher::Queue Dispatcher::load_queue(Id id) {
  Queue queue{id};
  auto& needs = queue.needs;
  database_
      .query(
          R"(SELECT operations, host_memory_bytes, device_memory_bytes, device_allocation_bytes, disk_bytes,
                  lifetime_s, spot_check FROM queues q JOIN batches b ON b.id = batch_id WHERE q.id = ?)",
          id)
      .next(needs.operations, needs.host_memory_bytes, needs.device_memory_bytes,
            needs.device_allocation_bytes, needs.disk_bytes, queue.lifetime_s, queue.spot_check);
  return queue;
}

std::vector<std::string> Dispatcher::fill(Resource& resource) {
  if (!wants_work(resource.demand) || reply_.tasks.size() == max_tasks_per_reply) return {};
  if (resource.bars.empty() && !resource.standing.has_room()) return {quota_refusal(resource.standing)};
  const auto queues = database_.column<Id>(R"(
      SELECT q.id FROM queues q INDEXED BY queues_waiting CROSS JOIN batches b ON b.id = batch_id
      WHERE tasks_wanted > 0 AND state = 'active' ORDER BY priority DESC, batch_id, q.id)");
  if (queues.empty()) {
    if (!resource.bars.empty()) return {joined(resource.bars)};
    note_active_vendor(database_, host_, resource.device, now_);
    return {nothing_queued};
  }
  const auto tasks_before = reply_.tasks.size();
  std::vector<std::string> reasons;
  for (const Id id : queues) {
    if (!has_room_for(resource)) break;
    auto reason = drain(load_queue(id), resource);
    if (reasons.size() < max_reasons && std::ranges::count(reasons, reason) == 0)
      reasons.push_back(std::move(reason));
  }
  if (reasons.empty()) reasons.push_back(joined(resource.bars));
  return reply_.tasks.size() > tasks_before ? std::vector<std::string>() : reasons;
}

std::string Dispatcher::drain(const Queue& queue, Resource& resource) {
  Picker picker(database_, host_, resource.device, now_);
  while (has_room_for(resource)) {
    if (const auto broken = misfit(queue.needs, resource, queue.lifetime_s); !broken.empty())
      return joined(broken);
    note_active_vendor(database_, host_, resource.device, now_);
    const Id work_unit_id = picker.next_work_unit(queue.id);
    if (work_unit_id == 0) break;
    create_task(work_unit_id, queue, resource);
  }
  return picker.why_withheld();
}

bool Dispatcher::has_room_for(const Resource& resource) const {
  return wants_work(resource.demand) && resource.standing.has_room() &&
         reply_.tasks.size() < max_tasks_per_reply;
}

std::vector<std::string> Dispatcher::misfit(const Needs& needs, const Resource& resource,
                                            UnixTime time_s) const {
  return broken_rules(needs, resource, {request_.host.memory_bytes, disk_left_bytes_, time_s});
}

void Dispatcher::create_task(Id work_unit_id, const Queue& queue, Resource& resource) {
  Assignment assignment{{work_unit_id}, host_.id, now_ + queue.lifetime_s};
  auto needs = queue.needs;
  bool is_first_copy = false;
  database_
      .query("SELECT tasks_sent, operations, held_account = 0 FROM work_units WHERE id = ?", work_unit_id)
      .next(assignment.name.number, needs.operations, is_first_copy);
  const bool is_trusted = is_first_copy && resource.standing.is_proven && queue.spot_check < 1 &&
                          secret_draw(project_, assignment.name) >= queue.spot_check;
  const auto& device = resource.device;
  database_.run(R"(INSERT INTO tasks (work_unit_id, number, account_id, host_id, resource, device_name,
                     driver_version, is_trusted, sent, deadline) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?))",
                work_unit_id, assignment.name.number, host_.account_id, host_.id, device.type, device.name,
                device.driver_version, static_cast<int>(is_trusted), now_, assignment.deadline);
  database_.run("UPDATE work_units SET tasks_sent = tasks_sent + 1 WHERE id = ?", work_unit_id);
  review_work_unit(database_, work_unit_id, now_);
  ++resource.standing.unproven_tasks;
  send(assignment, needs, resource);
}

void Dispatcher::send(const Assignment& assignment, const Needs& needs, Resource& resource) {
  auto version = resource.app_version.value();
  version.flops = resource.flops;
  add_to_reply(project_, assignment, needs, version, reply_);
  if (release_ != nullptr)
    release_->add_to_reply(version, project_.url_of(download_prefix), request_, reply_);
  const double duration_s = needs.operations / resource.flops;
  resource.demand.work_s -= duration_s;
  resource.demand.idle_instances -= 1;
  resource.demand.estimated_delay_s += duration_s / resource.device.count;
  disk_left_bytes_ -= needs.disk_bytes;
}

}  // namespace pulsegrid::server
