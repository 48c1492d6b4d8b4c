#include "common/protocol/scheduler.hpp"

#include "common/protocol/layouts.hpp"
#include "common/protocol/names.hpp"
#include "common/text.hpp"

namespace pulsegrid::protocol {
namespace {

void bind_coprocs(const XmlReader& xml, std::vector<Coproc>& coprocs) {
  for (const auto block : xml.node().children()) {
    const std::string_view element = block.name();
    const auto* const vendor = std::ranges::find(gpu_vendors, element, &GpuVendor::element);
    if (vendor == gpu_vendors.end() && element != "coproc") continue;
    auto& coproc = coprocs.emplace_back();
    XmlReader(block).read(coproc);
    XmlReader(block).field("type", coproc.type);
    if (vendor != gpu_vendors.end()) coproc.type = vendor->type;
  }
}

void bind_coprocs(XmlWriter& xml, const std::vector<Coproc>& coprocs) {
  for (const auto& coproc : coprocs) {
    const auto* const vendor = find_gpu_vendor(coproc.type);
    xml.group(vendor == nullptr ? "coproc" : vendor->element, [&](XmlWriter& block) {
      if (vendor == nullptr) block.field("type", coproc.type);
      fields(block, coproc);
    });
  }
}

/// BOINC's server leaves HTML in its messages, so they are parsed as raw text and decoded here.
void bind_messages(const XmlReader& xml, std::vector<Message>& messages) {
  for (const auto node : xml.node().children("message")) {
    messages.push_back({unescape_xml(trim(node.text().get())), node.attribute("priority").as_string("low")});
  }
}

void bind_messages(XmlWriter& xml, const std::vector<Message>& messages) {
  for (const auto& [text, priority] : messages) {
    xml.append(
        fmt::format("<message priority=\"{}\">{}</message>\n", escape_xml(priority), escape_xml(text)));
  }
}

/// BOINC's server gives an output's address as a plain <url>.
void separate_upload_urls(FileInfo& file) {
  const auto is_for_upload = [](const std::string& url) {
    return url.find("file_upload_handler") != std::string::npos;
  };
  std::ranges::copy_if(file.urls, std::back_inserter(file.upload_urls), is_for_upload);
  std::erase_if(file.urls, is_for_upload);
}

}  // namespace

template <typename Xml>
void fields(Xml& xml, Bound<Xml, HeldTask>& task) {
  xml.field("name", task.name);
  xml.field("app_version", task.app_version);
}

template <typename Xml>
void fields(Xml& xml, Bound<Xml, std::vector<HeldTask>>& tasks) {
  xml.field("other_result", tasks);
}

template <typename Xml>
void fields(Xml& xml, Bound<Xml, SchedulerRequest>& request) {
  bool knows_plan_classes = true;
  xml.field("authenticator", request.authenticator);
  xml.field("hostid", request.host_id);
  xml.field("rpc_seqno", request.sequence_number);
  fields(xml, request.client_version);
  xml.field("work_req_seconds", request.cpu_demand.work_s);
  xml.field("cpu_req_secs", request.cpu_demand.work_s);
  xml.field("cpu_req_instances", request.cpu_demand.idle_instances);
  xml.field("estimated_delay", request.cpu_demand.estimated_delay_s);
  xml.field("client_cap_plan_class", knows_plan_classes);
  xml.field("platform_name", request.platform);
  xml.names("alt_platform", request.alternative_platforms);
  xml.block("code_sign_key", request.code_sign_key);
  xml.field("host_info", request.host);
  xml.field("disk_usage", request.disk_usage);
  xml.group("coprocs", [&](Xml& inner) { bind_coprocs(inner, request.coprocs); });
  xml.field("result", request.reports);
  xml.group("app_versions", [&](Xml& inner) { inner.field("app_version", request.app_versions); });
  xml.field("other_results", request.held_tasks);
}

template <typename Xml>
void fields(Xml& xml, Bound<Xml, SchedulerReply>& reply) {
  xml.field_if_set("scheduler_version", reply.scheduler_version);
  xml.field("master_url", reply.master_url);
  xml.field("project_name", reply.project_name);
  xml.field("user_name", reply.user_name);
  xml.field_if_set("hostid", reply.host_id);
  xml.field_if_set("request_delay", reply.request_delay_s);
  xml.field_if_set("next_rpc_delay", reply.next_request_delay_s);
  xml.flag("project_is_down", reply.project_is_down);
  xml.flag("dont_use_dcf", reply.ignore_duration_correction);
  bind_messages(xml, reply.messages);
  xml.block("code_sign_key", reply.code_sign_key);
  xml.names("result_ack", reply.acknowledged);
  xml.names("result_abort", reply.aborted);
  xml.names("result_abort_if_not_started", reply.aborted_if_not_started);
  xml.field("no_rsc_apps", reply.unusable_resources);
  xml.field("delete_file_info", reply.files_to_delete);
  xml.field("app", reply.apps);
  xml.field("file_info", reply.files);
  xml.field("app_version", reply.app_versions);
  xml.field("workunit", reply.work_units);
  xml.field("result", reply.tasks);
}

SchedulerRequest parse_scheduler_request(std::string_view text) {
  return parse_message<SchedulerRequest>(text, "scheduler_request", "stderr_out");
}

SchedulerReply parse_scheduler_reply(std::string_view text) {
  auto reply = parse_message<SchedulerReply>(text, "scheduler_reply", "message");
  std::ranges::for_each(reply.files, separate_upload_urls);
  return reply;
}

std::string format_scheduler_request(const SchedulerRequest& request) {
  return format_message("scheduler_request", request);
}

std::string format_scheduler_reply(const SchedulerReply& reply) {
  return format_message("scheduler_reply", reply);
}

}  // namespace pulsegrid::protocol
