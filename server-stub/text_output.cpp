#include "server-stub/text_output.hpp"

#include <fmt/chrono.h>

#include <span>

#include "common/text.hpp"

namespace pulsegrid::server {
namespace {

constexpr std::size_t max_listed = 20;
constexpr std::size_t log_lines_shown = 4;

template <typename... Args>
void add_line(std::string& text, fmt::format_string<Args...> format, Args&&... args) {
  text += printable(fmt::format(format, std::forward<Args>(args)...)) + "\n";
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void add_item(std::string& text, const HostStatus& host) {
  add_line(text, "  {} {} ({}): {}, {} MiB; {} running; last heard {:%F %T} UTC", host.id, host.name,
           host.user, counted(host.cpu_count, "core"), host.memory_bytes >> 20,
           counted(host.running_tasks, "task"), fmt::gmtime(host.last_contact_unix_s));
  for (const auto& device : host.devices) {
    const auto opencl = device.opencl_version.empty()
                            ? "no OpenCL"
                            : fmt::format("{}, driver {}, {} MiB", device.opencl_version,
                                          device.driver_version, device.memory_bytes >> 20);
    add_line(text, "      {} x {} [{}]: {}", device.count, device.name, device.type, opencl);
  }
  if (!host.last_refusal.empty()) add_line(text, "      {}", host.last_refusal);
}

void add_item(std::string& text, const TaskFailure& failure) {
  add_line(text, "  {} on host {}: {}", failure.task, failure.host_id, failure.problem);
  auto lines = split_lines(failure.log);
  // The rest is the markup that a client puts around the app's own words.
  std::erase_if(lines, [](std::string_view line) {
    return trim(line).empty() || line.starts_with('<') || line == "]]>";
  });
  for (const auto line : std::span(lines).last(std::min(lines.size(), log_lines_shown))) {
    add_line(text, "      {}", line.substr(0, 300));
  }
}

void add_item(std::string& text, const FailedWorkUnit& unit) {
  add_line(text, "  {} ({}): {}", unit.work_unit, unit.series, unit.problem);
}

template <typename Item>
void add_list(std::string& text, std::string_view title, const std::vector<Item>& items) {
  if (items.empty()) return;
  text += fmt::format("\n{}\n", title);
  for (const auto& item : std::span(items).first(std::min(items.size(), max_listed))) add_item(text, item);
  if (items.size() > max_listed) add_line(text, "  and {} more; --json lists all", items.size() - max_listed);
}

void add_batches(std::string& text, const std::vector<BatchStatus>& batches) {
  if (batches.empty()) return add_line(text, "No work has been submitted.");
  constexpr const char* columns = "{:>5}  {:>8}  {:>8}  {:>16}  {:>8}  {:>6}  {} {}";
  add_line(text, columns, "Batch", "Queued", "Running", "Awaiting opinion", "Done", "Failed", "Bank and",
           "settings");
  for (const auto& batch : batches) {
    add_line(text, columns, batch.id, batch.queued, batch.running, batch.awaiting_second_opinion, batch.done,
             batch.failed, batch.bank, batch.settings);
  }
}

void add_candidates(std::string& text, const Results& results) {
  add_line(
      text,
      "Rank  Frequency (Hz)    Score     Sigma  Harmonics  Period (s)  Radius (lt-s)  Phase (rad)  Series");
  int rank = 0;
  for (const auto& [row, index] : results.candidates) {
    const auto& result = results.results[index];
    add_line(text, "{:4}  {:14.6f}  {:7.2f}  {:8.2f}  {:9}  {:10.3f}  {:13.6f}  {:11.4f}  {}{}", ++rank,
             row.frequency_hz, row.score, row.sigma, row.harmonics, row.period_s, row.radius_lt_s,
             row.phase_rad, result.series, result.validated ? "" : " (unconfirmed)");
  }
}

}  // namespace

std::string to_text(const Receipt& receipt) {
  std::string text;
  add_line(text, "Batch {}: queued {}, with quorum {}.", receipt.batch_id,
           counted(receipt.added, "new work unit"), receipt.quorum);
  if (receipt.already_open > 0) {
    add_line(text, "Submitted before, and now of quorum {}: {} series.", receipt.quorum,
             receipt.already_open);
  }
  if (receipt.already_done > 0) add_line(text, "Searched before: {} series.", receipt.already_done);
  if (receipt.quorum > 1 && receipt.accounts < receipt.quorum && receipt.added + receipt.already_open > 0) {
    add_line(text, "Quorum {0} needs results from {0} different accounts, and this project has {1}.",
             receipt.quorum, counted(receipt.accounts, "account"));
    add_line(
        text,
        "Results will await a second opinion until more join. In a trusted lab, submit with --quorum 1.");
  }
  return text;
}

std::string to_text(const Status& status) {
  std::string text;
  add_line(text, "{} at {}: {}, {}", status.name, status.url, counted(status.accounts, "account"),
           counted(std::ssize(status.hosts), "host"));
  text += "\n";
  add_batches(text, status.batches);
  std::vector<std::string> counts;
  for (const auto& [state, count] : status.tasks) counts.push_back(fmt::format("{} {}", count, state));
  if (!counts.empty()) text += fmt::format("\nTasks: {}\n", fmt::join(counts, ", "));
  add_list(text, "Hosts", status.hosts);
  add_list(text, "Recent failures", status.recent_failures);
  add_list(text, "Work units set aside; submit them again to retry", status.failed_work_units);
  return text;
}

std::string to_text(const Results& results) {
  std::string text;
  if (results.candidates.empty()) {
    add_line(text, "{}", results.results.empty() ? "No results yet." : "No candidates.");
  } else {
    add_candidates(text, results);
  }
  if (!results.results.empty()) text += "\nResult files\n";
  for (const auto& result : results.results) {
    add_line(text, "  {}  {}  {}", result.file, result.series,
             result.validated ? "validated" : "awaiting a second opinion");
  }
  if (const auto count = results.work_units_without_result; count > 0) {
    text +=
        fmt::format("\n{} without a result; see `pulsegrid-server status`.\n", counted(count, "work unit"));
  }
  return text;
}

}  // namespace pulsegrid::server
