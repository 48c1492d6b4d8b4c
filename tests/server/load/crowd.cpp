#include "tests/server/load/crowd.hpp"

#include "common/error.hpp"
#include "common/hash.hpp"
#include "common/protocol/names.hpp"
#include "common/protocol/upload.hpp"
#include "server-stub/store/names.hpp"
#include "tests/server/load/survey.hpp"
#include "tests/server/load/wire.hpp"

namespace pulsegrid::server::load {
namespace {

/// Each of so many results comes in one rounding for each vendor.
constexpr std::size_t distinct_results = 97;
constexpr std::size_t vendors = protocol::gpu_vendors.size();

constexpr const char* healthy_log = R"(<core_client_version>7.20.5</core_client_version>
<![CDATA[
<stderr_txt>
12:00:00 pulsegrid-wrapper info: searching on a GPU
12:01:02 pulsegrid-app info: series0.bin4: 100 candidates from 6662 templates in 61.20 s, by opencl
</stderr_txt>
]]>)";

constexpr const char* crash_log =
    R"(crash in the OpenCL driver (libcard.so): pulsegrid-app ended with signal 11 (Segmentation fault)
  backend    opencl
  last call  clEnqueueNDRangeKernel
  #0  libcard.so+0x5b12e
  #1  pulsegrid-app+0x78cdc pulsegrid::opencl::Device::enqueue() const at opencl/device.cpp:131)";

protocol::SchedulerRequest first_request(const std::string& key, std::size_t index) {
  const auto& vendor = protocol::gpu_vendors[index % vendors];
  const protocol::OpenclProperties card{.name = fmt::format("{} model {}", vendor.type, index % 40),
                                        .extensions = std::string(700, 'x'),
                                        .global_memory_bytes = 8ULL << 30,
                                        .device_version = "OpenCL 3.0",
                                        .driver_version = fmt::format("53{}.1", index % 7)};
  const std::string type(vendor.type);
  return {.authenticator = key,
          .platform = std::string(protocol::anonymous_platform),
          .host = {.cpid = md5_hex(std::to_string(index)),
                   .domain_name = fmt::format("node{}", index),
                   .cpu_count = 8,
                   .cpu_model = "A processor",
                   .memory_bytes = 16ULL << 30,
                   .disk_free_bytes = 100ULL << 30,
                   .os_name = "Linux"},
          .coprocs = {{.type = type, .count = 1, .name = card.name, .demand = {1e-3, 1}, .opencl = card}},
          .app_versions = {{.app_name = std::string(protocol::app_name),
                            .version_num = protocol::app_version_num,
                            .plan_class = std::string(vendor.plan_class),
                            .flops = 1e11,
                            .coproc = protocol::CoprocUse{type}}},
          .held_tasks = std::vector<protocol::HeldTask>()};
}

/// The stock client's requests are about 9 kB, mostly of preferences and statistics.
std::string at_full_size(std::string request) {
  static const std::string preferences = [] {
    std::string text;
    for (int i = 0; i < 130; ++i) text += fmt::format("    <preference_{0}>0.000000</preference_{0}>\n", i);
    return text;
  }();
  return request.insert(request.find('\n') + 1, preferences);
}

Outcome outcome_of(const std::string& task) {
  const auto draw = std::hash<std::string>()(task) % 200;
  return draw == 0 ? Outcome::crashed : draw == 1 ? Outcome::wrong : Outcome::right;
}

protocol::Report report_of(const std::string& task) {
  const bool has_crashed = outcome_of(task) == Outcome::crashed;
  return {.name = task,
          .elapsed_time_s = 62,
          .exit_status = has_crashed ? 1 : 0,
          .state = has_crashed ? protocol::task_state::compute_error : protocol::task_state::uploaded,
          .stderr_out = has_crashed ? crash_log : healthy_log};
}

}  // namespace

struct Crowd::Visitor {
  protocol::SchedulerRequest request;
  std::size_t vendor = 0;
  std::vector<protocol::FileInfo> outputs;  ///< Those that are still to be uploaded.
};

Crowd::Crowd(std::span<const Orbit> bank, std::span<const std::string> keys, std::size_t connections)
    : ledgers_(connections) {
  for (std::size_t i = 0; i < distinct_results * vendors; ++i) {
    auto data = format_result({{"Pulsegrid, opencl on a made-up GPU"},
                               made_up_rows(bank, i / vendors, 1 + 1e-5 * static_cast<double>(i % vendors))});
    uploads_.push_back({data, md5_hex(data)});
  }
  const std::size_t hosts = 2 * keys.size();
  for (std::size_t i = 0; i < hosts; ++i) visitors_.push_back({first_request(keys[i / 2], i), i % vendors});
  for (std::size_t i = 0; i < connections; ++i) {
    const auto first = hosts * i / connections;
    const auto share = std::span(visitors_).subspan(first, hosts * (i + 1) / connections - first);
    threads_.emplace_back([this, share, i](const std::stop_token& stop) { run(stop, share, ledgers_[i]); });
  }
}

Crowd::~Crowd() = default;

Ledger Crowd::finish() {
  for (auto& thread : threads_) thread.request_stop();
  threads_.clear();
  Ledger all;
  for (auto& ledger : ledgers_) {
    all.reported.merge(ledger.reported);
    for (const auto& [task, outcome] : ledger.reported) all.faults.push_back(task + " went to two hosts");
    all.faults.insert(all.faults.end(), ledger.faults.begin(), ledger.faults.end());
    all.call_times_s.insert(all.call_times_s.end(), ledger.call_times_s.begin(), ledger.call_times_s.end());
    all.broken_visits += ledger.broken_visits;
  }
  return all;
}

void Crowd::run(const std::stop_token& stop, std::span<Visitor> visitors, Ledger& ledger) {
  for (std::size_t turn = 0; !stop.stop_requested() && !visitors.empty(); ++turn) {
    const std::uint16_t to_port = port;
    if (to_port == 0) {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      continue;
    }
    try {
      visit(visitors[turn % visitors.size()], to_port, ledger);
      ++visits;
    } catch (const Error& error) {
      ++ledger.broken_visits;
      if (error.code() == ExitCode::bad_input) ledger.faults.emplace_back(error.what());
    }
  }
}

void Crowd::visit(Visitor& visitor, std::uint16_t to_port, Ledger& ledger) const {
  Stopwatch stopwatch;  // The first call's time includes connecting.
  const Wire wire(to_port);
  const auto call = [&](std::string_view line, const std::string& body) {
    auto answer = wire.exchange(line, body);
    if (is_timed) ledger.call_times_s.push_back(static_cast<float>(stopwatch.elapsed_s()));
    stopwatch = {};
    return answer;
  };

  for (; !visitor.outputs.empty(); visitor.outputs.pop_back()) {
    const auto& file = visitor.outputs.back();
    const auto task = parse_output_name(file.name).value().task;
    const auto choice = task.work_unit_id + (outcome_of(task.text()) == Outcome::wrong ? 1 + task.number : 0);
    const auto& [data, md5] = uploads_[choice % distinct_results * vendors + visitor.vendor];
    const auto reply = protocol::parse_upload_reply(
        call("POST /file_upload_handler",
             protocol::format_upload_request(
                 {file.name, false, file.upload_token, file.max_bytes, data.size(), md5, 0, data})));
    if (reply.status != protocol::upload_status::ok)
      ledger.faults.push_back(file.name + ": " + reply.message);
  }

  auto& request = visitor.request;
  ++request.sequence_number;
  const auto reply = protocol::parse_scheduler_reply(
      call("POST /scheduler", at_full_size(protocol::format_scheduler_request(request))));
  if (reply.host_id != 0) request.host_id = reply.host_id;
  for (const auto& name : reply.acknowledged) ledger.reported[name] = outcome_of(name);
  if (reply.acknowledged.size() != request.reports.size())
    ledger.faults.emplace_back("a report was passed over");
  request.reports.clear();
  for (const auto& task : reply.tasks) {
    if (ledger.reported.contains(task.name))
      ledger.faults.push_back(task.name + " came back after its report");
    request.reports.push_back(report_of(task.name));
    if (outcome_of(task.name) == Outcome::crashed) continue;
    visitor.outputs.push_back(
        *std::ranges::find(reply.files, task.outputs.at(0).file_name, &protocol::FileInfo::name));
  }
}

}  // namespace pulsegrid::server::load
