#include <fmt/format.h>

#include <span>

#include "common/sifting/candidate_output.hpp"
#include "common/text.hpp"
#include "common/wording.hpp"
#include "server-stub/views/formats.hpp"
#include "server-stub/views/result_files.hpp"

namespace pulsegrid::server::views {
namespace {

constexpr std::size_t log_lines_shown = 4;

template <typename... Args>
void add_line(std::string& text, fmt::format_string<Args...> format, Args&&... args) {
  text += printable(fmt::format(format, std::forward<Args>(args)...)) + "\n";
}

void add_batches(std::string& text, const std::vector<BatchStatus>& batches) {
  if (batches.empty()) return add_line(text, "No work has been submitted.");
  std::size_t width = 5;
  for (const auto& batch : batches) width = std::max(width, batch.name.size());
  constexpr const char* columns = "{:{}}  {:9}  {:>8}  {:>9}  {:>7}  {:>8}  {:>9}  {:>6}  {:>8}  {:>9}";
  add_line(text, columns, "Batch", width, "State", "Priority", "Queued", "Running", "Awaiting", "Done",
           "Failed", "Progress", "Time left");
  for (const auto& batch : batches) {
    add_line(text, columns, batch.name, width, batch.state, batch.priority, with_commas(batch.queued),
             with_commas(batch.running), with_commas(batch.awaiting_second_opinion), with_commas(batch.done),
             with_commas(batch.failed), fmt::format("{}%", batch.percent_done()),
             batch.time_left_s ? duration_text(*batch.time_left_s) : "-");
  }
}

void add_host(std::string& text, const HostStatus& host, UnixTime now) {
  add_line(text, "  {} {}, of account {} ({}): {}, {} MiB; {} running, {} valid; heard {} ago", host.id,
           host.name, host.account_id, host.user, host.system, host.memory_bytes >> 20,
           counted(host.running_tasks, "task"), with_commas(host.valid_tasks),
           duration_text(static_cast<double>(now - host.last_contact_unix_s)));
  for (const auto& device : host.devices) {
    const auto opencl = device.opencl_version.empty()
                            ? "no OpenCL"
                            : fmt::format("{}, driver {}, {} MiB", device.opencl_version,
                                          device.driver_version, device.memory_bytes >> 20);
    add_line(text, "      {} x {} [{}]: {}", device.count, device.name, device.type, opencl);
  }
  if (!host.last_refusal.empty()) add_line(text, "      {}", host.last_refusal);
}

void add_failures(std::string& text, const FailureGroup& group) {
  add_line(text, "  {} x {} [{}]", with_commas(group.failures), group.signature,
           trim(group.resource + " " + group.driver_version));
  const auto& latest = group.latest;
  add_line(text, "    latest: {} on host {}: {}", latest.task, latest.host_id,
           latest.problem.empty() ? "it recovered" : latest.problem);
  auto lines = split_lines(latest.log);
  // The rest is the markup that a client puts around the app's own words.
  std::erase_if(lines, [](std::string_view line) {
    return trim(line).empty() || line.starts_with('<') || line == "]]>";
  });
  for (const auto line : std::span(lines).last(std::min(lines.size(), log_lines_shown))) {
    add_line(text, "      {}", line.substr(0, 300));
  }
}

void add_failed_work_unit(std::string& text, const FailedWorkUnit& unit) {
  add_line(text, "  {} ({} in {}): {}", unit.work_unit, unit.series, unit.batch, unit.problem);
  for (const auto& reason : unit.reasons) add_line(text, "      {}", reason);
}

void add_candidates(std::string& text, const std::vector<BatchCandidate>& candidates) {
  add_line(text, "{}", candidate_table_heading);
  for (const auto& candidate : candidates) {
    add_line(text, "{}",
             candidate_table_row(candidate.rank, candidate.found, candidate.series,
                                 candidate.validated ? "" : "unconfirmed"));
  }
}

void add_batch_results(std::string& text, const BatchResults& batch, const Results& results) {
  const auto& [status, ranking] = batch;
  add_line(text, "Batch {}: {} of {} series done", status.name, with_commas(status.series_done),
           with_commas(status.series));
  if (ranking.candidates.empty()) {
    add_line(text, "{}", status.series_done == 0 ? "No results yet." : "No candidates.");
  } else {
    add_candidates(text, ranking.candidates);
  }
  if (!ranking.is_complete) {
    add_line(text, "These are from the strongest series; --depth reads more than {}.",
             with_commas(results.options.depth));
  }
  if (status.awaiting_second_opinion > 0) {
    add_line(text, "{} awaiting a second opinion{}.", counted(status.awaiting_second_opinion, "work unit"),
             results.options.unconfirmed ? "" : "; --unconfirmed ranks those too");
  }
  if (status.failed > 0)
    add_line(text, "{} set aside; `status` says why.", counted(status.failed, "work unit"));
  if (status.series_done > 0) {
    add_line(text, "Result files: {}", result_folder(results.project_folder, status.id).string());
  }
}

}  // namespace

std::string to_text(const Status& status, UnixTime now) {
  std::string text;
  const Census& totals = status.totals;
  add_line(text, "{} at {}: {}, {}{}", status.name, status.url, counted(totals.accounts, "account"),
           counted(totals.hosts, "host"), status.registration_open ? "" : "; registration is closed");
  text += "\n";
  add_batches(text, status.batches);
  std::vector<std::string> counts;
  for (const auto& [state, count] : status.tasks) counts.push_back(with_commas(count) + " " + state);
  if (!counts.empty()) text += fmt::format("\nTasks: {}\n", fmt::join(counts, ", "));

  if (!status.hosts.empty()) text += "\nHosts\n";
  for (const auto& host : status.hosts) add_host(text, host, now);
  if (const auto more = totals.hosts - std::ssize(status.hosts); more > 0) {
    add_line(text, "  and {} more; --limit lists them", with_commas(more));
  }
  if (!status.failures.empty()) text += "\nFailures; `pulsegrid replay DIR TASK` runs one again\n";
  for (const auto& group : status.failures) add_failures(text, group);
  if (!status.failed_work_units.empty()) text += "\nWork units set aside\n";
  for (const auto& unit : status.failed_work_units) add_failed_work_unit(text, unit);
  if (!status.bans.empty()) text += "\nBans\n";
  for (const auto& ban : status.bans) add_line(text, "  {} {}: {}", ban.kind, ban.subject, ban.reason);
  return text;
}

std::string to_text(const Results& results) {
  if (results.batches.empty()) return "No work has been submitted.\n";
  std::string text;
  for (const auto& batch : results.batches) {
    if (!text.empty()) text += "\n";
    add_batch_results(text, batch, results);
  }
  return text;
}

}  // namespace pulsegrid::server::views
