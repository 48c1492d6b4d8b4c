// How often `pulsegrid search` puts an injected binary pulsar on top, against its strength.

#include <fmt/format.h>
#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include <atomic>
#include <cmath>
#include <random>

#include "app/bank/bank.hpp"
#include "app/fold/folding.hpp"
#include "app/io/series_file.hpp"
#include "app/search/parallel.hpp"
#include "common/error.hpp"
#include "common/process.hpp"
#include "common/program.hpp"
#include "common/sifting/candidate_output.hpp"

namespace pulsegrid {
namespace {

struct Campaign {
  std::string series;
  std::string folder = "injections";
  std::vector<double> powers{60};
  double width = 1;
  std::size_t pulsars = 100;
  unsigned jobs = 1;
  std::uint32_t seed = 1;
  std::vector<std::string> search_flags;
};

std::string run_tool(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), sibling_program("pulsegrid"));
  const CapturedRun ran = run_and_capture({.arguments = arguments}, std::chrono::hours(1));
  if (!ran.status.succeeded()) throw Error(ExitCode::failure, "{}", ran.errors);
  return ran.output;
}

Candidate top_candidate(const Campaign& campaign, const Ephemeris& pulsar, double power,
                        const std::string& name) {
  const auto text = [](auto number) { return fmt::format("{}", number); };
  const std::string file = fmt::format("{}/{}.tim", campaign.folder, name);
  run_tool({"simulate", file, "--into", campaign.series, "--frequency", text(pulsar.frequency_hz), "--period",
            text(pulsar.orbit.period_s), "--radius", text(pulsar.orbit.radius_lt_s), "--phase",
            text(pulsar.orbit.phase_rad), "--power", text(power), "--width", text(campaign.width)});
  std::vector<std::string> search{"search", file, "--json", "--out", campaign.folder};
  search.insert(search.end(), campaign.search_flags.begin(), campaign.search_flags.end());
  const auto candidates = nlohmann::json::parse(run_tool(search)).at("candidates");
  std::filesystem::remove(file);
  return candidates.empty() ? Candidate{.best = {.period_s = 1}} : candidates[0].get<Candidate>();
}

void run_campaign(const Campaign& campaign) {
  const SeriesHeader header = read_series_header(campaign.series);
  const double duration_s = header.samples * header.sample_time_s;
  std::mt19937 random(campaign.seed);
  std::vector<Ephemeris> pulsars;
  for (const Orbit& orbit : draw_signals({.duration_s = duration_s}, campaign.pulsars, campaign.seed)) {
    pulsars.push_back({100 + 300 * std::ldexp(static_cast<double>(random()), -32), orbit});
  }
  std::filesystem::create_directories(campaign.folder);
  for (const double power : campaign.powers) {
    std::atomic<int> on_top = 0;
    std::atomic<int> significant = 0;
    parallel_for(campaign.jobs, pulsars.size(), [&](std::size_t i) {
      const Candidate top = top_candidate(campaign, pulsars[i], power, std::to_string(i));
      const Ephemeris found{top.frequency_hz,
                            {static_cast<float>(top.best.period_s), static_cast<float>(top.best.radius_lt_s),
                             static_cast<float>(top.best.phase_rad)}};
      // Templates trade spin against orbit, but the frequency that the telescope saw must be right to a few
      // bins.
      const double miss_bins =
          (observed_frequency_hz(found, duration_s) - observed_frequency_hz(pulsars[i], duration_s)) *
          duration_s;
      if (std::abs(miss_bins) > 5) return;
      ++on_top;
      significant += top.is_significant ? 1 : 0;
    });
    fmt::print("power {}, width {}: of {} pulsars, {} on top, {} of them significant\n", power,
               campaign.width, pulsars.size(), on_top.load(), significant.load());
    std::fflush(stdout);
  }
}

}  // namespace
}  // namespace pulsegrid

int main(int argc, char** argv) {
  pulsegrid::Campaign campaign;
  return pulsegrid::run_program(
      "benchmark-sensitivity",
      "Injects pulsars of 100 to 400 Hz in orbits of BRP4's region, and searches for each.", argc, argv,
      [&](CLI::App& app) {
        app.option_defaults()->always_capture_default();
        app.add_option("series", campaign.series, "The real series to inject into")->required();
        app.add_option("search-flags", campaign.search_flags, "After --, more flags for `pulsegrid search`");
        app.add_option("--out", campaign.folder, "A folder for the searches");
        app.add_option("--power", campaign.powers, "In the fundamental; several with commas")
            ->delimiter(',')
            ->allow_extra_args(false);
        app.add_option("--width", campaign.width, "Of the pulse, in turns; 1 is a sinusoid");
        app.add_option("--pulsars", campaign.pulsars, "At each power");
        app.add_option("--jobs", campaign.jobs, "Searches at a time");
        app.add_option("--seed", campaign.seed);
        app.callback([&] { pulsegrid::run_campaign(campaign); });
      });
}
