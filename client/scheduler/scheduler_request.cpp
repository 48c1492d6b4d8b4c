#include "client/scheduler/scheduler_request.hpp"

#include <algorithm>

#include "client/limits/disk_room.hpp"
#include "client/scheduler/demand.hpp"
#include "client/store/account_key.hpp"
#include "common/protocol/names.hpp"

namespace pulsegrid::client {
namespace {

/// Keeps a request, with the standard error of each report, within a megabyte or so.
constexpr std::size_t max_reports = 16;

protocol::Report report_of(const Task& task) {
  protocol::Report report{.name = task.name,
                          .cpu_time_s = task.progress.cpu_time_s,
                          .elapsed_time_s = task.elapsed_time_s,
                          .exit_status = task.exit_status,
                          .state = task.final_state,
                          .platform = std::string(protocol::native_platform),
                          .version_num = protocol::app_version_num,
                          .plan_class = plan_class_for(task.gpu_type),
                          .stderr_out = task.stderr_text};
  if (!task.note.empty()) report.stderr_out += "pulsegrid-client: " + task.note + "\n";
  for (const auto& file : task.outputs) {
    if (file.is_uploaded) report.files.push_back({.name = file.name, .bytes = file.bytes, .md5 = file.md5});
  }
  return report;
}

protocol::HeldTask holding_of(const Task& task, const std::vector<protocol::AppVersion>& versions) {
  const auto version =
      std::ranges::find(versions, plan_class_for(task.gpu_type), &protocol::AppVersion::plan_class);
  return {task.name, version == versions.end() ? -1 : static_cast<int>(version - versions.begin())};
}

void add_tasks(Context& context, const Project& project, protocol::SchedulerRequest& request) {
  auto& held = request.held_tasks.emplace();
  for (const auto& [id, task] : context.store.tasks()) {
    if (task.project_id != project.id) continue;
    if (task.state == TaskState::reporting && request.reports.size() < max_reports) {
      request.reports.push_back(report_of(task));
    } else {
      held.push_back(holding_of(task, request.app_versions));
    }
  }
}

}  // namespace

protocol::SchedulerRequest make_request(Context& context, const Project& project, bool asks_for_work) {
  protocol::SchedulerRequest request{.authenticator = read_key(context.folder.key_file(project.id)),
                                     .host_id = project.host_id,
                                     .sequence_number = project.sequence_number,
                                     .platform = std::string(protocol::anonymous_platform),
                                     .host = context.machine.host,
                                     .coprocs = context.machine.coprocs,
                                     .app_versions = context.machine.app_versions};
  for (auto& version : request.app_versions)
    version.flops = flops_for(context, version.coproc ? version.coproc->type : "");
  request.host.cpid = project.host_cpid;
  request.host.disk_total_bytes = context.disk_space(context.folder.root()).capacity;
  request.host.disk_free_bytes = disk_room_bytes(context);
  if (asks_for_work) {
    request.cpu_demand = demand_for(context, "");
    for (auto& coproc : request.coprocs) coproc.demand = demand_for(context, coproc.type);
  }
  add_tasks(context, project, request);
  return request;
}

}  // namespace pulsegrid::client
