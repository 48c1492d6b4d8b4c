#include "server-stub/views/page/front_page.hpp"

#include <fmt/chrono.h>
#include <kainjow/mustache.hpp>

#include <cmath>

#include "common/protocol/names.hpp"
#include "common/protocol/xml.hpp"
#include "common/wording.hpp"
#include "embedded/index_html.hpp"
#include "server-stub/apps/catalog.hpp"
#include "server-stub/views/census.hpp"
#include "server-stub/views/failures.hpp"
#include "server-stub/views/page/plots.hpp"
#include "server-stub/views/privacy.hpp"
#include "server-stub/views/trace.hpp"

// The template gets only what is named here, and a volunteer's text only through privacy.hpp or trace.hpp.

namespace pulsegrid::server::views {
namespace {

using kainjow::mustache::list;
using kainjow::mustache::object;

constexpr std::int64_t max_rows = 10;

/// Adds a table's rows and whether it has any.
void add_rows(object& page, const std::string& name, const list& rows) {
  page.emplace(name, rows);
  page.emplace("has_" + name, !rows.empty());
}

std::string note_if_cut(std::size_t shown, std::int64_t all, std::string_view which) {
  const auto count = static_cast<std::int64_t>(shown);
  return count < all ? fmt::format("The {} {}, of {}.", count, which, with_commas(all)) : "";
}

std::string credit_text(double credit) {
  if (credit > 0 && credit < 0.01) return "< 0.01";
  return credit < 100 ? fmt::format("{:.2f}", credit) : with_commas(std::llround(credit));
}

std::string ago(UnixTime time, UnixTime now) {
  return duration_text(static_cast<double>(std::max<UnixTime>(0, now - time))) + " ago";
}

void add_batch_rows(object& page, std::vector<BatchStatus> batches) {
  constexpr std::size_t max_batches = 6;
  std::ranges::sort(batches, std::greater(), [](const BatchStatus& batch) {
    return std::tuple(batch.state == "active", batch.state == "paused", batch.id);
  });
  list rows;
  for (const auto& batch : std::span(batches).first(std::min(batches.size(), max_batches))) {
    rows.emplace_back(
        object{{"name", batch.name},
               {"state", batch.state},
               {"percent", std::to_string(batch.percent_done())},
               {"done", with_commas(batch.done)},
               {"total", counted(batch.work_units(), "work unit")},
               {"has_failed", batch.failed > 0},
               {"failed", with_commas(batch.failed)},
               {"time_left", batch.time_left_s ? duration_text(*batch.time_left_s) + " left" : ""}});
  }
  add_rows(page, "batches", rows);
  page.emplace("batches_note", note_if_cut(rows.size(), std::ssize(batches), "most recent"));
}

void add_throughput(object& page, const Throughput& throughput) {
  page.emplace("has_throughput",
               std::ranges::max(throughput.valid) + std::ranges::max(throughput.failed) > 0);
  page.emplace("throughput_plot", plot_throughput(throughput));
}

/// From the batches with the strongest results, which share a fixed amount of reading.
std::vector<BatchCandidate> top_candidates(Database& database) {
  constexpr std::int64_t series_read = 60;
  const auto batches = database.column<Id>(R"(
      SELECT id FROM batches b WHERE series_done > 0
      ORDER BY (SELECT max(best_score) FROM results WHERE batch_id = b.id) DESC, id DESC LIMIT 6)");
  std::vector<BatchCandidate> candidates;
  for (const Id id : batches) {
    const std::int64_t share = series_read / std::ssize(batches);
    const auto found = rank_batch(database, id, {.top = share, .depth = share}).candidates;
    candidates.insert(candidates.end(), found.begin(), found.end());
  }
  merge_rankings(candidates);
  return candidates;
}

void add_candidate_rows(object& page, std::span<const BatchCandidate> candidates) {
  list rows;
  for (const auto& candidate : candidates.first(std::min<std::size_t>(candidates.size(), max_rows))) {
    const Candidate& found = candidate.found;
    const bool has_orbit = found.best.radius_lt_s != 0;
    rows.emplace_back(object{{"rank", std::to_string(rows.size() + 1)},
                             {"kind", kind_of(found)},
                             {"frequency", fmt::format("{:.4f}", found.frequency_hz)},
                             {"sigma", fmt::format("{:.1f}", found.significance)},
                             {"dm", fmt::format("{:.1f}", found.dispersion_measure)},
                             {"orbit", has_orbit ? fmt::format("{:.1f}", found.best.period_s / 60) : "none"},
                             {"radius", has_orbit ? fmt::format("{:.4f}", found.best.radius_lt_s) : ""},
                             {"batch", candidate.batch},
                             {"series", candidate.series},
                             {"flags", list(found.flags.begin(), found.flags.end())}});
  }
  add_rows(page, "candidates", rows);
  page.emplace("candidate_plot", plot_candidates(candidates));
}

void add_leader_rows(object& page, Database& database) {
  list rows;
  for (const auto& leader : list_leaders(database, max_rows)) {
    rows.emplace_back(object{{"rank", std::to_string(rows.size() + 1)},
                             {"name", public_account_name(database, leader.account_id)},
                             {"hosts", with_commas(leader.hosts)},
                             {"credit", credit_text(leader.credit)}});
  }
  add_rows(page, "leaders", rows);
}

void add_gpu_rows(object& page, std::span<const GpuModel> models) {
  list rows;
  for (const auto& model : models.first(std::min<std::size_t>(models.size(), max_rows))) {
    rows.emplace_back(object{{"name", public_name(model.name, "Unnamed")},
                             {"most", std::to_string(models.front().cards)},
                             {"count", std::to_string(model.cards)},
                             {"cards", with_commas(model.cards)}});
  }
  add_rows(page, "gpus", rows);
  page.emplace("gpus_note", note_if_cut(rows.size(), std::ssize(models), "commonest models"));
}

/// Its GPUs, or else its CPU.
list device_rows(const HostStatus& host) {
  list rows;
  for (const auto& device : host.devices) {
    const bool is_cpu = device.type == "CPU";
    if (is_cpu && !rows.empty()) break;
    const auto name = public_name(device.name, is_cpu ? "CPU" : "Unnamed GPU");
    rows.emplace_back(
        object{{"name", is_cpu || device.count == 1 ? name : fmt::format("{} × {}", device.count, name)},
               {"driver", public_name(is_cpu ? "" : device.driver_version, "–")}});
  }
  return rows;
}

void add_host_rows(object& page, Database& database, const Census& census, UnixTime now) {
  list rows;
  for (const auto& host : list_hosts(database, HostOrder::most_credit, max_rows)) {
    rows.emplace_back(object{{"id", std::to_string(host.id)},
                             {"owner", public_account_name(database, host.account_id)},
                             {"devices", device_rows(host)},
                             {"last_heard", ago(host.last_contact_unix_s, now)},
                             {"credit", credit_text(host.credit)}});
  }
  add_rows(page, "hosts", rows);
  page.emplace("hosts_note", note_if_cut(rows.size(), census.hosts, "with the most credit"));
}

std::string driver_of(const FailureGroup& group) {
  if (group.resource == "CPU") return "CPU";
  return fmt::format("{} driver {}", vendor_of(group.resource), public_name(group.driver_version, "unknown"));
}

void add_failure_rows(object& page, Database& database, UnixTime now) {
  constexpr std::int64_t max_groups = 20;
  list rows;
  for (const auto& group : list_failure_groups(database, max_groups)) {
    const auto trace = public_trace(group.latest.log);
    rows.emplace_back(object{{"count", with_commas(group.failures)},
                             {"signature", group.signature},
                             {"driver", driver_of(group)},
                             {"has_recovered", group.recovered > 0},
                             {"recovered", with_commas(group.recovered)},
                             {"task", group.latest.task},
                             {"when", ago(group.latest.time_unix_s, now)},
                             {"host", std::to_string(group.latest.host_id)},
                             {"device", public_name(group.latest.device, "an unnamed device")},
                             {"trace", trace.empty() ? "No trace is stored." : trace}});
  }
  add_rows(page, "failures", rows);
  page.emplace("failures_note",
               note_if_cut(rows.size(), database.value<std::int64_t>("SELECT count(*) FROM failure_groups"),
                           "kinds seen last"));
}

list headline_figures(Database& database, const Census& census, std::span<const GpuModel> models,
                      UnixTime now) {
  std::int64_t cards = 0;
  for (const auto& model : models) cards += model.cards;
  const auto figure = [](std::int64_t value, const char* label) {
    return object{{"value", with_commas(value)}, {"label", label}};
  };
  return {figure(database.value<std::int64_t>("SELECT sum(series_done) FROM batches"), "Series searched"),
          figure(count_valid_tasks_since(database, now - day_s), "Valid tasks in the last day"),
          figure(census.active_hosts, "Hosts in the last day"), figure(cards, "GPUs in them")};
}

}  // namespace

std::string render_front_page(Project& project, UnixTime now) {
  auto& database = project.database;
  const auto snapshot = database.begin_reading();
  const Census census = take_census(database, now);
  const auto models = list_gpu_models(database, now);
  object page{{"project", project.name},
              {"url", project.url.text()},
              {"root", project.url.path},
              {"scheduler_url", protocol::escape_xml(project.url_of(scheduler_page))},
              {"is_open", database.value<bool>("SELECT registration_open FROM project")},
              {"has_app",
               std::filesystem::exists(release_path(project.folder, std::string(protocol::native_platform)))},
              {"version", PULSEGRID_VERSION},
              {"now", fmt::format("{:%F %T} UTC", fmt::gmtime(now))},
              {"figures", headline_figures(database, census, models, now)}};
  add_batch_rows(page, list_batches(database, now));
  add_throughput(page, measure_throughput(database, now));
  add_candidate_rows(page, top_candidates(database));
  add_leader_rows(page, database);
  add_gpu_rows(page, models);
  add_host_rows(page, database, census, now);
  add_failure_rows(page, database, now);
  return kainjow::mustache::mustache(std::string(embedded::index_html)).render(page);
}

}  // namespace pulsegrid::server::views
