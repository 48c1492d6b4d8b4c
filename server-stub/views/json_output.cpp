#include <nlohmann/json.hpp>

#include "common/json_text.hpp"
#include "common/sifting/candidate_output.hpp"
#include "server-stub/views/formats.hpp"
#include "server-stub/views/result_files.hpp"

namespace pulsegrid::server::views {

using Json = nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Census, accounts, hosts, active_hosts, credit)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceStatus, type, count, name, opencl_version, driver_version,
                                   memory_bytes, max_allocation_bytes, earned_quota)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HostStatus, id, name, account_id, user, system, memory_bytes,
                                   last_contact_unix_s, running_tasks, valid_tasks, credit, last_refusal,
                                   devices)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TaskFailure, task, host_id, device, time_unix_s, problem, log)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FailureGroup, resource, driver_version, signature, failures, recovered,
                                   latest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FailedWorkUnit, work_unit, batch, series, problem, reasons)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Ban, kind, subject, reason)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ResultFileEntry, batch, series, file)

static void to_json(Json& nlohmann_json_j, const BatchStatus& nlohmann_json_t) {
  NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, id, name, state, priority, bank, settings, series, series_done,
                      queued, running, awaiting_second_opinion, done, failed, cancelled, fraction_done)
  const auto& time_left_s = nlohmann_json_t.time_left_s;
  nlohmann_json_j["time_left_s"] = time_left_s ? Json(*time_left_s) : Json();
}

namespace {

/// In ASCII, since hosts' text may be neither valid UTF-8 nor safe for a terminal.
std::string dump(const Json& json) { return json_text(json, JsonStyle::indented_ascii); }

Json candidate_json(const BatchCandidate& candidate, const std::filesystem::path& project_folder) {
  const auto file = result_folder(project_folder, candidate.batch_id) /
                    result_file_name(candidate.series_id, candidate.series);
  Json json = candidate.found;
  json.update({{"batch", candidate.batch},
               {"rank", candidate.rank},
               {"series", candidate.series},
               {"validated", candidate.validated},
               {"file", candidate.validated ? Json(file.string()) : Json()}});
  return json;
}

}  // namespace

std::string to_json_text(const Status& status) {
  return dump({{"name", status.name},
               {"url", status.url},
               {"registration_open", status.registration_open},
               {"totals", status.totals},
               {"batches", status.batches},
               {"tasks", status.tasks},
               {"hosts", status.hosts},
               {"failures", status.failures},
               {"failed_work_units", status.failed_work_units},
               {"bans", status.bans}});
}

std::string to_json_text(const Results& results) {
  Json json{{"batches", Json::array()}, {"candidates", Json::array()}, {"results", results.files}};
  std::vector<BatchCandidate> candidates;
  for (const auto& [status, ranking] : results.batches) {
    Json& batch = json["batches"].emplace_back(status);
    batch["all_series_read"] = ranking.is_complete;
    batch["folder"] = result_folder(results.project_folder, status.id).string();
    candidates.insert(candidates.end(), ranking.candidates.begin(), ranking.candidates.end());
  }
  merge_rankings(candidates);
  for (const auto& candidate : candidates)
    json["candidates"].push_back(candidate_json(candidate, results.project_folder));
  return dump(json);
}

}  // namespace pulsegrid::server::views
