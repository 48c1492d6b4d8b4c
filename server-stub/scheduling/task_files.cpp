#include "server-stub/scheduling/task_files.hpp"

#include "common/protocol/names.hpp"
#include "server-stub/store/work_files.hpp"
#include "server-stub/submission/search.hpp"
#include "server-stub/validation/uploads.hpp"
#include "server-stub/volunteers/secrets.hpp"

namespace pulsegrid::server {
namespace {

constexpr double min_time_limit_s = 3600;

}  // namespace

void add_to_reply(Project& project, const Assignment& assignment, const Needs& needs,
                  const protocol::AppVersion& version, protocol::SchedulerReply& reply) {
  if (reply.apps.empty()) reply.apps.push_back({std::string(protocol::app_name), "Binary pulsar search"});
  const auto work = load_work_files(project.database, assignment.name.work_unit_id);

  protocol::WorkUnit unit{
      .name = work_unit_name(assignment.name.work_unit_id),
      .app_name = std::string(protocol::app_name),
      .command_line = work.command_line,
      .estimated_operations = needs.operations,
      .max_operations = std::max(needs.operations * max_operations_factor,
                                 std::max(version.flops, protocol::assumed_core_flops) * min_time_limit_s),
      .memory_bytes = needs.host_memory_bytes,
      .disk_bytes = needs.disk_bytes};
  for (const auto& [file, open_name] : work.inputs) {
    unit.inputs.push_back({.file_name = file.name, .open_name = open_name});
    if (std::ranges::count(reply.files, file.name, &protocol::FileInfo::name) > 0) continue;
    reply.files.push_back({.name = file.name,
                           .urls = {project.url_of(download_prefix) + file.name},
                           .bytes = file.bytes,
                           .md5 = file.md5});
  }

  // A client drops a task that is labelled "anonymous".
  const bool is_real_platform = version.platform != protocol::anonymous_platform;
  protocol::Task task{.name = assignment.name.text(),
                      .work_unit_name = unit.name,
                      .deadline_unix_s = assignment.deadline,
                      .platform = is_real_platform ? version.platform : "",
                      .version_num = version.version_num,
                      .plan_class = version.plan_class,
                      .report_immediately = true};
  for (const auto& open_name : work.outputs) {
    const auto name = OutputName{assignment.name, static_cast<int>(task.outputs.size())}.text();
    task.outputs.push_back({.file_name = name, .open_name = open_name});
    reply.files.push_back({.name = name,
                           .upload_urls = {project.url_of(upload_page)},
                           .max_bytes = max_upload_bytes,
                           .upload_token = upload_token(project.secret, name, assignment.host_id)});
  }
  reply.work_units.push_back(std::move(unit));
  reply.tasks.push_back(std::move(task));
}

}  // namespace pulsegrid::server
