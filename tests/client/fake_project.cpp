#include "tests/client/fake_project.hpp"

#include "common/hash.hpp"
#include "common/protocol/account.hpp"
#include "common/protocol/upload.hpp"

namespace pulsegrid::test {
namespace {

template <typename Item>
Item take_first(std::deque<Item>& items) {
  auto first = items.front();
  items.pop_front();
  return first;
}

}  // namespace

protocol::SchedulerReply FakeProject::work(const std::vector<std::string>& names,
                                           const std::string& plan_class) const {
  protocol::SchedulerReply reply;
  for (const auto& [name, contents] : files) {
    reply.files.push_back(
        {.name = name, .urls = {url + name}, .bytes = contents.size(), .md5 = md5_hex(contents)});
  }
  reply.work_units.push_back({.name = "unit",
                              .app_name = "pulsegrid",
                              .command_line = command_line,
                              .estimated_operations = 1e12,
                              .inputs = {{"s.binary", "series.binary"}, {"t.bank", "bank"}}});
  for (const auto& name : names) {
    reply.files.push_back({.name = name + "_0",
                           .upload_urls = {url + "upload"},
                           .max_bytes = 100,
                           .upload_token = "token-" + name + "_0"});
    reply.tasks.push_back({.name = name,
                           .work_unit_name = "unit",
                           .deadline_unix_s = 4'000'000'000,
                           .plan_class = plan_class,
                           .outputs = {{name + "_0", "result"}}});
  }
  return reply;
}

client::HttpReply FakeProject::answer(const std::string& address, const std::string& body) {
  const auto page = address.substr(0, address.find('?')).substr(url.size());
  ++visits[page];
  if (!faults[page].empty()) return take_first(faults[page]);
  if (page.empty()) return {"<scheduler>" + url + "scheduler</scheduler>"};
  if (page == protocol::project_config_page) return {protocol::format_project_config({.name = "Fake"})};
  if (page == protocol::create_account_page) return {protocol::format_account_reply({.authenticator = key})};
  if (page == protocol::lookup_account_page)
    return {protocol::format_account_reply({.authenticator = "found"})};
  if (page == "scheduler") return {schedule(body)};
  if (page == "upload") return {store_upload(body)};
  if (files.contains(page)) return {files[page]};
  return {.problem = "HTTP status 404", .is_permanent = true};
}

std::vector<protocol::Report> FakeProject::reports() const {
  std::vector<protocol::Report> all;
  for (const auto& request : requests) all.insert(all.end(), request.reports.begin(), request.reports.end());
  return all;
}

std::string FakeProject::schedule(const std::string& body) {
  const auto& request = requests.emplace_back(protocol::parse_scheduler_request(body));
  auto reply =
      replies.empty() ? protocol::SchedulerReply{.messages = {{"nothing is queued"}}} : take_first(replies);
  if (is_endless && request.cpu_demand.work_s > 0) reply = work({"t" + std::to_string(requests.size())});
  if (request.host_id == 0) reply.host_id = 7;
  for (const auto& report : request.reports) {
    if (acknowledges) reply.acknowledged.push_back(report.name);
  }
  return protocol::format_scheduler_reply(reply);
}

std::string FakeProject::store_upload(const std::string& body) {
  const auto request = protocol::parse_upload_request(body);
  if (request.is_size_query)
    return protocol::format_upload_reply({.file_bytes = uploads[request.name].size()});
  upload_offsets.push_back(request.offset);
  const auto whole = uploads[request.name].substr(0, request.offset) + request.data;
  if (request.token != "token-" + request.name || request.md5 != md5_hex(whole)) {
    return protocol::format_upload_reply({.status = protocol::upload_status::give_up});
  }
  uploads[request.name] = whole;
  return protocol::format_upload_reply({});
}

}  // namespace pulsegrid::test
