#include "server-stub/views/metrics.hpp"

#include <fmt/core.h>

#include "common/text.hpp"
#include "server-stub/views/census.hpp"
#include "server-stub/views/progress.hpp"

namespace pulsegrid::server::views {
namespace {

std::string label(std::string_view name, std::string_view value) {
  std::string text = fmt::format("{}=\"", name);
  for (const char letter : printable(value)) {
    if (letter == '"' || letter == '\\') text += '\\';
    text += letter;
  }
  return text + '"';
}

class Exposition {
 public:
  /// Samples go to the metric that was begun last.
  Exposition& begin(std::string_view name, std::string_view help) {
    name_ = fmt::format("pulsegrid_{}", name);
    text += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name_, help,
                        name.ends_with("_total") ? "counter" : "gauge");
    return *this;
  }

  void add(auto value, const std::string& labels = {}) {
    text += fmt::format("{}{} {}\n", name_, labels.empty() ? "" : "{" + labels + "}", value);
  }

  std::string text;

 private:
  std::string name_;
};

void add_batch_metrics(Exposition& metrics, const std::vector<BatchStatus>& batches) {
  metrics.begin("work_units", "Work units of each batch, by state.");
  for (const auto& batch : batches) {
    for (const auto& [state, count] : {std::pair{"queued", batch.queued},
                                       {"running", batch.running},
                                       {"awaiting", batch.awaiting_second_opinion},
                                       {"done", batch.done},
                                       {"failed", batch.failed},
                                       {"cancelled", batch.cancelled}}) {
      metrics.add(count, label("batch", batch.name) + "," + label("state", state));
    }
  }
  metrics.begin("batch_progress_ratio", "The share of a batch's operations that is validated.");
  for (const auto& batch : batches) metrics.add(batch.fraction_done, label("batch", batch.name));
  metrics.begin("batch_time_left_seconds", "The time that an advancing batch needs at its recent rate.");
  for (const auto& batch : batches) {
    if (batch.time_left_s) metrics.add(*batch.time_left_s, label("batch", batch.name));
  }
}

void add_gpu_metrics(Exposition& metrics, const std::vector<GpuModel>& models) {
  std::map<std::string, std::int64_t> cards;
  for (const auto& model : models) cards[vendor_of(model.type)] += model.cards;
  metrics.begin("gpus", "GPUs in active hosts, by vendor.");
  for (const auto& [vendor, count] : cards) metrics.add(count, label("vendor", vendor));
}

}  // namespace

std::string format_metrics(Database& database, UnixTime now) {
  const auto snapshot = database.begin_reading();
  Exposition metrics;
  add_batch_metrics(metrics, list_batches(database, now));
  metrics.begin("tasks", "Tasks, by state.");
  auto tasks = count_tasks(database);
  for (const auto& [state, count] : tasks) metrics.add(count, label("state", state));
  metrics.begin("valid_tasks_total", "Tasks that were validated.").add(tasks["valid"]);
  metrics.begin("failures_total", "Tasks that failed, were invalid, or crashed and recovered.")
      .add(database.value<std::int64_t>("SELECT sum(failures) FROM failure_groups"));

  const Census census = take_census(database, now);
  metrics.begin("credit_total", "Credit granted.").add(census.credit);
  metrics.begin("accounts", "Accounts.").add(census.accounts);
  metrics.begin("hosts", "Hosts that have ever called.").add(census.hosts);
  metrics.begin("active_hosts", "Hosts that have called in the last day.").add(census.active_hosts);
  add_gpu_metrics(metrics, list_gpu_models(database, now));
  return metrics.text;
}

}  // namespace pulsegrid::server::views
