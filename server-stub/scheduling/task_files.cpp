#include "server-stub/scheduling/task_files.hpp"

#include <fmt/core.h>

#include "common/protocol/names.hpp"
#include "common/result_file.hpp"
#include "server-stub/volunteers/secrets.hpp"

namespace pulsegrid::server {
namespace {

constexpr std::string_view output_suffix = "_0";
constexpr const char* output_open_name = "result.cand";

// A client kills a task that outlasts its bound. The bound is loose, since a task may have to fall back from
// a GPU to the CPU, and a short one spends most of its time compiling kernels.
constexpr double max_operations_factor = 1000;
constexpr double min_time_limit_s = 3600;

/// Adds an input file under an open name that keeps its type: "series" and "3f...c2.bin4.gz" give
/// "series.bin4.gz".
void add_input(Project& project, Id file_id, std::string_view flag, std::string_view stem,
               protocol::WorkUnit& unit, std::vector<protocol::FileInfo>& files) {
  protocol::FileInfo file;
  if (!project.database.query("SELECT name, bytes, md5 FROM files WHERE id = ?", file_id)
           .next(file.name, file.bytes, file.md5)) {
    return;
  }
  file.urls = {project.url_of(download_prefix) + file.name};
  const auto open_name = std::string(stem) + file.name.substr(file.name.find('.'));
  unit.inputs.push_back({.file_name = file.name, .open_name = open_name});
  unit.command_line += fmt::format(" {} {}", flag, open_name);
  if (std::ranges::count(files, file.name, &protocol::FileInfo::name) == 0) files.push_back(std::move(file));
}

void add_work_unit(Project& project, Id id, const Needs& needs, double flops,
                   protocol::SchedulerReply& reply) {
  protocol::WorkUnit unit{
      .name = work_unit_name(id),
      .app_name = std::string(protocol::app_name),
      .estimated_operations = needs.operations,
      .max_operations = std::max(needs.operations * max_operations_factor, flops * min_time_limit_s),
      .memory_bytes = needs.host_memory_bytes,
      .disk_bytes = needs.disk_bytes};
  Id series = 0;
  Id bank = 0;
  Id zap_list = 0;
  project.database
      .query(R"(SELECT series_id, bank_id, zap_list_id, settings FROM work_units w
                JOIN queues q ON q.id = queue_id JOIN batches b ON b.id = batch_id WHERE w.id = ?)",
             id)
      .next(series, bank, zap_list, unit.command_line);
  add_input(project, series, "-i", "series", unit, reply.files);
  add_input(project, bank, "-t", "templates", unit, reply.files);
  add_input(project, zap_list, "-l", "interference", unit, reply.files);
  unit.command_line += fmt::format(" -o {} -c checkpoint -W", output_open_name);
  reply.work_units.push_back(std::move(unit));
}

}  // namespace

std::string task_of_output(std::string_view file_name) {
  if (!file_name.ends_with(output_suffix)) return {};
  return std::string(file_name.substr(0, file_name.size() - output_suffix.size()));
}

void add_to_reply(Project& project, const Assignment& assignment, const Needs& needs,
                  const Resource& resource, protocol::SchedulerReply& reply) {
  if (reply.apps.empty()) reply.apps.push_back({std::string(protocol::app_name), "Binary pulsar search"});
  add_work_unit(project, assignment.work_unit_id, needs, resource.flops, reply);

  const auto output = assignment.task_name + std::string(output_suffix);
  reply.files.push_back({.name = output,
                         .upload_urls = {project.url_of(upload_page)},
                         .max_bytes = max_result_bytes,
                         .upload_token = upload_token(project.secret, output)});

  const auto& version = *resource.app_version;
  // A client drops a task that is labelled "anonymous".
  const bool is_real_platform = version.platform != protocol::anonymous_platform;
  reply.tasks.push_back({.name = assignment.task_name,
                         .work_unit_name = work_unit_name(assignment.work_unit_id),
                         .deadline_unix_s = assignment.deadline,
                         .platform = is_real_platform ? version.platform : "",
                         .version_num = version.version_num,
                         .plan_class = version.plan_class,
                         .report_immediately = true,
                         .outputs = {{.file_name = output, .open_name = output_open_name}}});
}

}  // namespace pulsegrid::server
