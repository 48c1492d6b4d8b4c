#include "app/tool/bank_summary.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "common/json_text.hpp"
#include "common/text.hpp"
#include "common/wording.hpp"

namespace pulsegrid {
namespace {

const char* method_name(BankMethod method) { return method == BankMethod::random ? "random" : "stochastic"; }

std::set<double> reported_mismatches(const BankRequest& request) {
  return {0.1, 0.2, 0.3, 0.5, request.mismatch};
}

std::string brief_time_text(double time_s) {
  if (time_s < 1e-3) return fmt::format("{:.0f} µs", time_s * 1e6);
  if (time_s < 1) return fmt::format("{:.3g} ms", time_s * 1e3);
  return time_s < 10 ? fmt::format("{:.1f} s", time_s) : duration_text(time_s);
}

std::string bank_line(const BankSummary& summary) {
  const char* const method = method_name(summary.request.method);
  if (summary.file.empty()) {
    const double unit = std::pow(10, std::max(0.0, std::floor(std::log10(summary.templates)) - 1));
    const double rough = unit * std::round(summary.templates / unit);
    const std::string size = summary.templates < 1e9 ? counted(std::llround(rough), "template")
                                                     : fmt::format("{:.2g} templates", summary.templates);
    return fmt::format("A {} bank needs about {}.\n", method, size);
  }
  const std::string origin = summary.build_time_s
                                 ? fmt::format(", {} from seed {}, built in {}", method, summary.request.seed,
                                               brief_time_text(*summary.build_time_s))
                                 : "";
  return fmt::format("{}: {}{}\n", printable(summary.file),
                     counted(std::llround(summary.templates), "template"), origin);
}

std::string region_lines(const BankRegion& region) {
  return fmt::format(
      "Region: {:.6g} s of data, up to {:.6g} Hz, orbits of {:.6g} to {:.6g} s,\n"
      "  companions up to {} and pulsars from {} solar masses, alpha {}\n",
      region.duration_s, region.max_frequency_hz, region.min_period_s, region.longest_period_s(),
      region.max_companion_mass, region.min_pulsar_mass, region.alpha);
}

std::string median_text(const Losses& losses) {
  return losses.median() < max_mismatch ? fmt::format("{:.3f}", losses.median())
                                        : fmt::format("> {}", max_mismatch);
}

std::string coverage_table(const BankRequest& request, const Coverage& coverage) {
  std::string table = fmt::format("\nCoverage of {} of each kind:\n  {:<16}{:>10}{:>12}\n",
                                  counted(std::ssize(coverage.by_metric.sorted), "fresh signal"),
                                  "Power lost", "By metric", "By period");
  for (const double mismatch : reported_mismatches(request)) {
    table +=
        fmt::format("  under {:<10}{:>9.1f}%{:>11.1f}%\n", mismatch,
                    100 * coverage.by_metric.coverage(mismatch), 100 * coverage.by_period.coverage(mismatch));
  }
  return table + fmt::format("  {:<16}{:>10}{:>12}\n", "median", median_text(coverage.by_metric),
                             median_text(coverage.by_period));
}

std::string cost_lines(const TimedSearch& search) {
  return fmt::format(
      "\nA search of one series takes about {} here: {} a template with {},\n  for {} samples padded by "
      "{}.\n",
      brief_time_text(search.cost.total_s), brief_time_text(search.cost.template_s), search.cost.backend,
      with_commas(search.samples), search.padding);
}

nlohmann::ordered_json losses_json(const BankRequest& request, const Losses& losses) {
  nlohmann::ordered_json json{{"signals", losses.sorted.size()},
                              {"coverage", losses.coverage(request.mismatch)},
                              {"median_mismatch", nullptr}};
  if (losses.median() < max_mismatch) json["median_mismatch"] = losses.median();
  for (const double mismatch : reported_mismatches(request)) {
    json["curve"].push_back({{"mismatch", mismatch}, {"coverage", losses.coverage(mismatch)}});
  }
  return json;
}

}  // namespace

std::string bank_text(const BankSummary& summary) {
  return bank_line(summary) + region_lines(summary.request.region) +
         (summary.coverage ? coverage_table(summary.request, *summary.coverage) : "") +
         (summary.search ? cost_lines(*summary.search) : "");
}

std::string bank_json(const BankSummary& summary) {
  const BankRequest& request = summary.request;
  const BankRegion& region = request.region;
  nlohmann::ordered_json json{{"region",
                               {{"duration_s", region.duration_s},
                                {"max_frequency_hz", region.max_frequency_hz},
                                {"min_period_s", region.min_period_s},
                                {"max_period_s", region.longest_period_s()},
                                {"max_companion_mass", region.max_companion_mass},
                                {"min_pulsar_mass", region.min_pulsar_mass},
                                {"alpha", region.alpha}}},
                              {"mismatch", request.mismatch},
                              {"seed", request.seed}};
  if (summary.file.empty()) {
    json["estimated_templates"] = summary.templates;
  } else {
    json["file"] = summary.file;
    json["templates"] = std::llround(summary.templates);
  }
  if (summary.file.empty() || summary.build_time_s) {
    json["method"] = method_name(request.method);
    json["wanted_coverage"] = request.coverage;
  }
  if (summary.build_time_s) json["build_time_s"] = *summary.build_time_s;
  if (summary.coverage) {
    json["by_metric"] = losses_json(request, summary.coverage->by_metric);
    json["by_period"] = losses_json(request, summary.coverage->by_period);
  }
  if (const auto& search = summary.search) {
    json["search"] = {{"backend", search->cost.backend},
                      {"samples", search->samples},
                      {"padding", search->padding},
                      {"whitening_s", search->cost.whitening_s},
                      {"template_s", search->cost.template_s},
                      {"total_s", search->cost.total_s}};
  }
  return json_text(json);
}

}  // namespace pulsegrid
