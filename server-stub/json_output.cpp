#include "server-stub/json_output.hpp"

#include <nlohmann/json.hpp>

namespace pulsegrid::server {
namespace {

/// In ASCII, since hosts' text may be neither valid UTF-8 nor safe for a terminal.
std::string dump(const nlohmann::json& json) {
  return json.dump(2, ' ', true, nlohmann::json::error_handler_t::replace) + "\n";
}

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BatchStatus, id, bank, settings, queued, running, awaiting_second_opinion,
                                   done, failed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceStatus, type, count, name, opencl_version, driver_version,
                                   memory_bytes, max_allocation_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HostStatus, id, name, user, cpu_model, cpu_count, memory_bytes,
                                   last_contact_unix_s, running_tasks, last_refusal, devices)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TaskFailure, task, host_id, problem, log)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FailedWorkUnit, work_unit, series, problem)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Status, name, url, accounts, batches, tasks, hosts, recent_failures,
                                   failed_work_units)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StoredResult, batch_id, series, task, validated, file)

std::string to_json_text(const Status& status) { return dump(status); }

std::string to_json_text(const Results& results) {
  auto candidates = nlohmann::json::array();
  for (const auto& [row, result] : results.candidates) {
    nlohmann::json candidate = results.results[result];
    candidate["frequency_hz"] = row.frequency_hz;
    candidate["period_s"] = row.period_s;
    candidate["radius_lt_s"] = row.radius_lt_s;
    candidate["phase_rad"] = row.phase_rad;
    candidate["sigma"] = row.sigma;
    candidate["score"] = row.score;
    candidate["harmonics"] = row.harmonics;
    candidates.push_back(std::move(candidate));
  }
  return dump({{"candidates", candidates},
               {"results", results.results},
               {"work_units_without_result", results.work_units_without_result}});
}

}  // namespace pulsegrid::server
