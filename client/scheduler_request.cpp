#include "client/scheduler_request.hpp"

#include <algorithm>

#include "client/account_key.hpp"
#include "common/protocol/names.hpp"

namespace pulsegrid::client {
namespace {

/// Keeps a request, with the standard error of each report, within a megabyte or so.
constexpr std::size_t max_reports = 16;

/// More work is pointless while this many results cannot be handed in.
constexpr std::ptrdiff_t max_waiting_uploads = 16;

template <typename Predicate>
std::ptrdiff_t count_tasks(Context& context, const Predicate& holds) {
  return std::ranges::count_if(context.store.tasks(), [&](const auto& entry) { return holds(entry.second); });
}

std::ptrdiff_t count_in_state(Context& context, const Project& project, TaskState state) {
  return count_tasks(context,
                     [&](const Task& task) { return task.project_id == project.id && task.state == state; });
}

/// A first try at uploading counts, so that one call can both report a task and replace it.
bool occupies_a_processor(const Task& task) {
  return task.state < TaskState::uploading ||
         (task.state == TaskState::uploading && task.retry.failures == 0);
}

/// One task for each processor that has none.
protocol::WorkDemand demand_for(Context& context, const std::string& gpu_type) {
  const auto processors = std::ranges::count_if(context.machine.processors, [&](const Processor& processor) {
    return processor.gpu_type == gpu_type && processor.wants_work;
  });
  const auto tasks = count_tasks(
      context, [&](const Task& task) { return task.gpu_type == gpu_type && occupies_a_processor(task); });
  const auto idle = static_cast<double>(std::max<std::ptrdiff_t>(processors - tasks, 0));
  return {.work_s = idle, .idle_instances = idle};
}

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

bool wants_work_from(Context& context, const Project& project) {
  const auto is_idle = [&](const Processor& processor) {
    return demand_for(context, processor.gpu_type).idle_instances > 0;
  };
  return project.work.is_over(context.now_unix_s()) &&
         std::ranges::any_of(context.machine.processors, is_idle) &&
         count_in_state(context, project, TaskState::uploading) < max_waiting_uploads;
}

bool has_reports_for(Context& context, const Project& project) {
  return count_in_state(context, project, TaskState::reporting) > 0;
}

protocol::SchedulerRequest make_request(Context& context, const Project& project) {
  protocol::SchedulerRequest request{.authenticator = read_key(context.folder.key_file(project.id)),
                                     .host_id = project.host_id,
                                     .sequence_number = project.sequence_number,
                                     .platform = std::string(protocol::anonymous_platform),
                                     .host = context.machine.host,
                                     .coprocs = context.machine.coprocs,
                                     .app_versions = context.machine.app_versions};
  const auto disk = std::filesystem::space(context.folder.root());
  request.host.cpid = project.host_cpid;
  request.host.disk_total_bytes = disk.capacity;
  request.host.disk_free_bytes = disk.available;
  if (wants_work_from(context, project)) {
    request.cpu_demand = demand_for(context, "");
    for (auto& coproc : request.coprocs) coproc.demand = demand_for(context, coproc.type);
  }
  add_tasks(context, project, request);
  return request;
}

}  // namespace pulsegrid::client
