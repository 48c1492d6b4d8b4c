#include "server-stub/validation/reports.hpp"

#include <spdlog/spdlog.h>

#include "common/error.hpp"
#include "server-stub/validation/failures.hpp"
#include "server-stub/validation/lifecycle.hpp"
#include "server-stub/validation/plausibility.hpp"
#include "server-stub/views/trace.hpp"
#include "server-stub/volunteers/standing.hpp"

namespace pulsegrid::server {
namespace {

struct Verdict {
  const char* state = "returned";
  std::string problem;
};

Verdict check_outputs(Database& database, TemplateIndex& templates, const StoredTask& task) {
  auto outputs = database.query(R"(
      SELECT contents, bank_id, padded_duration_s, first_bin, searched_bins FROM work_units w
      JOIN outputs ON task_id = ? JOIN series s ON s.id = first_series_id + position WHERE w.id = ?)",
                                task.id, task.work_unit_id);
  std::string contents;
  Id bank_id = 0;
  FrequencyGrid grid;
  int count = 0;
  for (; outputs.next(contents, bank_id, grid.padded_duration_s, grid.first_bin, grid.bins); ++count) {
    ResultFile result;
    try {
      result = parse_result(contents, "its result");
    } catch (const Error& error) {
      return {"failed", error.what()};
    }
    auto problem = find_impossibility(result.rows, grid, templates.keys_of(database, bank_id));
    if (!problem.empty()) return {"invalid", std::move(problem)};
  }
  return count == task.outputs ? Verdict{}
                               : Verdict{"failed", "it claims success, but a result was not uploaded"};
}

}  // namespace

void take_report(Database& database, TemplateIndex& templates, Id account_id, const protocol::Report& report,
                 UnixTime now) {
  const auto name = parse_task_name(report.name);
  const auto task = name ? find_task(database, *name) : std::nullopt;
  if (!task || task->account_id != account_id || !task->can_deliver) return;
  database.run("UPDATE tasks SET elapsed_time_s = ? WHERE id = ?", report.elapsed_time_s, task->id);
  if (report.state == protocol::task_state::aborted) {
    return abandon_task(database, task->id,
                        fmt::format("its host aborted it with status {}", report.exit_status), now);
  }
  const auto [state, problem] =
      report.claims_success() ? check_outputs(database, templates, *task)
                              : Verdict{"failed", fmt::format("it ended with exit status {}, in state {}",
                                                              report.exit_status, report.state)};
  if (!problem.empty()) {
    spdlog::warn("task {} on host {}: {}", report.name, task->host_id, problem);
    penalise(database, task->id, Waste::broken, now);
  }
  if (!problem.empty() || views::has_crash_report(report.stderr_out)) {
    record_failure(database, task->id, problem, report.stderr_out, now);
  }
  end_task(database, task->id, state, problem, now);
}

}  // namespace pulsegrid::server
