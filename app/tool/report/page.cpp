#include "app/tool/report/page.hpp"

#include <fmt/format.h>
#include <kainjow/mustache.hpp>

#include "app/tool/report/plots.hpp"
#include "app/tool/report/timing.hpp"
#include "common/plot/plot.hpp"
#include "common/wording.hpp"
#include "embedded/report_html.hpp"

namespace pulsegrid {
namespace {

using kainjow::mustache::list;
using kainjow::mustache::object;
using Facts = std::vector<std::pair<std::string, std::string>>;

list fact_list(const Facts& facts) {
  list entries;
  for (const auto& [name, value] : facts) entries.emplace_back(object{{"name", name}, {"value", value}});
  return entries;
}

std::string verdict(const Candidate& candidate) {
  if (!candidate.flags.empty())
    return fmt::format("may be interference ({})", fmt::join(candidate.flags, ", "));
  return candidate.is_significant ? "significant" : "not significant";
}

Facts facts_of(const Portrait& portrait) {
  const Candidate& candidate = portrait.found.candidate;
  const auto& [frequency_hz, orbit] = portrait.refined.ephemeris;
  Facts facts{
      {"Spin", fmt::format("{:.7f} Hz, {}", frequency_hz,
                           portrait.header.barycentric ? "barycentric" : "topocentric")},
      {"Significance", fmt::format("{:.1f} sigma", candidate.significance)},
      {"Power", fmt::format("{:.1f} as found, {:.1f} refined", candidate.power, portrait.refined.power)}};
  if (orbit.radius_lt_s > 0) {
    facts.emplace_back("Without the orbit", fmt::format("{:.1f}", portrait.refined.power_without_orbit));
    facts.emplace_back("Orbit", fmt::format("{:.1f} s, {:.4f} lt-s, phase {:.3f} rad", orbit.period_s,
                                            orbit.radius_lt_s, orbit.phase_rad));
    const double share = portrait.header.samples * portrait.header.sample_time_s / orbit.period_s;
    facts.emplace_back("Orbit seen",
                       fmt::format("{:.0f}%{}", 100 * share, share < 0.7 ? ", so others fit as well" : ""));
  } else {
    facts.emplace_back("Orbit", "none fits better than chance");
  }
  facts.emplace_back("Found in",
                     fmt::format("{}, at {}", counted(static_cast<std::int64_t>(candidate.detections), "row"),
                                 counted(std::ssize(candidate.dm_curve), "DM")));
  facts.emplace_back("Start", fmt::format("MJD {:.6f}", portrait.header.start_mjd));
  facts.emplace_back("File", std::filesystem::path(portrait.found.file).filename());
  return facts;
}

object candidate_section(std::size_t rank, const Portrait& portrait, const SearchDone& search) {
  const Candidate& candidate = portrait.found.candidate;
  const auto& [frequency_hz, orbit] = portrait.refined.ephemeris;
  const bool is_binary = orbit.radius_lt_s > 0;
  const PortraitPlots plots = draw_plots(portrait, search);
  const FoldCommand fold = prepfold_command(portrait);
  return {{"rank", std::to_string(rank)},
          {"frequency", fmt::format("{:.5f}", frequency_hz)},
          {"period", fmt::format("{:.5f}", 1000 / frequency_hz)},
          {"significance", fmt::format("{:.1f}", candidate.significance)},
          {"dm", fmt::format("{:.2f}", candidate.dispersion_measure)},
          {"is_binary", is_binary},
          {"orbit_period", is_binary ? duration_text(orbit.period_s) : "none"},
          {"verdict", verdict(candidate)},
          {"tone", !candidate.flags.empty()   ? "warn"
                   : candidate.is_significant ? "good"
                                              : "weak"},
          {"facts", fact_list(facts_of(portrait))},
          {"profile", plots.profile},
          {"with_orbit", plots.with_orbit},
          {"without_orbit", plots.without_orbit},
          {"dispersion", plots.dispersion},
          {"spectrum", plots.spectrum},
          {"command", fold.command},
          {"caveat", fold.caveat},
          {"par_name", par_file_name(rank)},
          {"par", par_file(portrait)}};
}

}  // namespace

std::string par_file_name(std::size_t rank) { return fmt::format("candidate-{}.par", rank); }

std::string report_page(const Findings& findings, std::span<const Portrait> portraits) {
  list candidates;
  for (const Portrait& portrait : portraits) {
    candidates.emplace_back(
        candidate_section(candidates.size() + 1, portrait, findings.searches[portrait.found.search]));
  }
  list searches;
  std::vector<std::string> files;
  for (const SearchDone& search : findings.searches) {
    searches.emplace_back(
        object{{"files", name_files(search.files)}, {"facts", fact_list(describe_search(search))}});
    files.insert(files.end(), search.files.begin(), search.files.end());
  }
  return kainjow::mustache::mustache(std::string(embedded::report_html))
      .render(object{{"title", name_files(files)},
                     {"plot_style", plot::style_sheet()},
                     {"candidates", candidates},
                     {"searches", searches},
                     {"version", PULSEGRID_VERSION}});
}

}  // namespace pulsegrid
