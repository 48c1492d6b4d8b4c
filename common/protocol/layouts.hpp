#pragma once

// The XML layouts of host.hpp and work.hpp, which several messages share.

#include "common/protocol/host.hpp"
#include "common/protocol/work.hpp"
#include "common/protocol/xml.hpp"

namespace pulsegrid::protocol {

template <typename Xml>
void fields(Xml& xml, Bound<Xml, ClientVersion>& version) {
  xml.field("core_client_major_version", version.major);
  xml.field("core_client_minor_version", version.minor);
  xml.field("core_client_release", version.release);
}

template <typename Xml>
void fields(Xml& xml, Bound<Xml, OpenclProperties>& device) {
  xml.field("name", device.name);
  xml.field("vendor", device.vendor);
  xml.field("vendor_id", device.vendor_id);
  xml.field("extensions", device.extensions);
  xml.field("global_mem_size", device.global_memory_bytes);
  xml.field_if_set("max_mem_alloc_size", device.max_allocation_bytes);
  xml.field("local_mem_size", device.local_memory_bytes);
  xml.field("max_clock_frequency", device.clock_mhz);
  xml.field("max_compute_units", device.compute_units);
  xml.field("opencl_platform_version", device.platform_version);
  xml.field("opencl_device_version", device.device_version);
  xml.field("opencl_driver_version", device.driver_version);
}

template <typename Xml>
void fields(Xml& xml, Bound<Xml, OpenclCpu>& cpu) {
  xml.field("platform_vendor", cpu.platform_vendor);
  xml.field("opencl_cpu_info", cpu.device);
}

/// All but its type, which a vendor's block carries in its own name.
template <typename Xml>
void fields(Xml& xml, Bound<Xml, Coproc>& coproc) {
  bool has_opencl = coproc.opencl.has_value();
  xml.field("count", coproc.count);
  xml.field("name", coproc.name);
  xml.field("available_ram", coproc.available_memory_bytes);
  xml.field("have_opencl", has_opencl);
  xml.field("req_secs", coproc.demand.work_s);
  xml.field("req_instances", coproc.demand.idle_instances);
  xml.field("estimated_delay", coproc.demand.estimated_delay_s);
  xml.field("peak_flops", coproc.peak_flops);
  xml.field("coproc_opencl", coproc.opencl);
}

template <typename Xml>
void fields(Xml& xml, Bound<Xml, HostInfo>& host) {
  xml.field("domain_name", host.domain_name);
  xml.field("host_cpid", host.cpid);
  xml.field("p_ncpus", host.cpu_count);
  xml.field("p_vendor", host.cpu_vendor);
  xml.field("p_model", host.cpu_model);
  xml.field("p_fpops", host.cpu_flops);
  xml.field("m_nbytes", host.memory_bytes);
  xml.field("d_total", host.disk_total_bytes);
  xml.field("d_free", host.disk_free_bytes);
  xml.field("os_name", host.os_name);
  xml.field("os_version", host.os_version);
  xml.field("opencl_cpu_prop", host.opencl_cpus);
}

template <typename Xml>
void fields(Xml& xml, Bound<Xml, DiskUsage>& usage) {
  xml.field("d_boinc_used_total", usage.client_bytes);
  xml.field("d_boinc_used_project", usage.project_bytes);
  xml.field("d_project_share", usage.project_share_bytes);
}

template <typename Xml>
void fields(Xml& xml, Bound<Xml, App>& app) {
  xml.field("name", app.name);
  xml.field("user_friendly_name", app.friendly_name);
}

template <typename Xml>
void fields(Xml& xml, Bound<Xml, FileInfo>& file) {
  xml.field("name", file.name);
  xml.field("url", file.urls);
  xml.field("upload_url", file.upload_urls);
  xml.field_if_set("nbytes", file.bytes);
  xml.field_if_set("max_nbytes", file.max_bytes);
  xml.field("md5_cksum", file.md5);
  xml.block("xml_signature", file.upload_token);
  xml.block("file_signature", file.signature);
  xml.flag("executable", file.executable);
  xml.flag("sticky", file.sticky);
}

template <typename Xml>
void fields(Xml& xml, Bound<Xml, FileRef>& reference) {
  xml.field("file_name", reference.file_name);
  xml.field("open_name", reference.open_name);
  xml.flag("main_program", reference.main_program);
  xml.flag("copy_file", reference.copy_file);
  xml.flag("optional", reference.optional);
}

template <typename Xml>
void fields(Xml& xml, Bound<Xml, CoprocUse>& use) {
  xml.field("type", use.type);
  xml.field("count", use.count);
}

template <typename Xml>
void fields(Xml& xml, Bound<Xml, AppVersion>& version) {
  xml.field("app_name", version.app_name);
  xml.field("version_num", version.version_num);
  xml.field("platform", version.platform);
  xml.field("plan_class", version.plan_class);
  xml.field("api_version", version.api_version);
  xml.field("avg_ncpus", version.cpu_count);
  xml.field("flops", version.flops);
  xml.field("coproc", version.coproc);
  xml.field("file_ref", version.files);
}

template <typename Xml>
void fields(Xml& xml, Bound<Xml, WorkUnit>& unit) {
  xml.field("name", unit.name);
  xml.field("app_name", unit.app_name);
  xml.field("command_line", unit.command_line);
  xml.field("rsc_fpops_est", unit.estimated_operations);
  xml.field("rsc_fpops_bound", unit.max_operations);
  xml.field("rsc_memory_bound", unit.memory_bytes);
  xml.field("rsc_disk_bound", unit.disk_bytes);
  xml.field("file_ref", unit.inputs);
}

template <typename Xml>
void fields(Xml& xml, Bound<Xml, Task>& task) {
  xml.field("name", task.name);
  xml.field("wu_name", task.work_unit_name);
  xml.field("report_deadline", task.deadline_unix_s);
  xml.field("platform", task.platform);
  xml.field("version_num", task.version_num);
  xml.field("plan_class", task.plan_class);
  xml.flag("report_immediately", task.report_immediately);
  xml.field("file_ref", task.outputs);
}

template <typename Xml>
void fields(Xml& xml, Bound<Xml, Report>& report) {
  xml.field("name", report.name);
  xml.field("final_cpu_time", report.cpu_time_s);
  xml.field("final_elapsed_time", report.elapsed_time_s);
  xml.field("exit_status", report.exit_status);
  xml.field("state", report.state);
  xml.field("platform", report.platform);
  xml.field("version_num", report.version_num);
  xml.field("plan_class", report.plan_class);
  xml.field("app_version_num", report.version_num);
  xml.raw("stderr_out", report.stderr_out);
  xml.field("file_info", report.files);
}

}  // namespace pulsegrid::protocol
