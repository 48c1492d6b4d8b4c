#pragma once

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "app/io/series_file.hpp"
#include "app/search/simulation.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::test {

class ToolTest : public testing::Test {
 protected:
  static constexpr double sample_time_s = 1e-3;

  /// What `pulsegrid` prints. It must succeed.
  std::string tool(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "pulsegrid");
    const CapturedRun ran = run(scratch_.path(), arguments);
    EXPECT_TRUE(ran.status.succeeded()) << ran.errors;
    return ran.output;
  }

  nlohmann::json search(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"search", "--json", "--backend", "cpu"});
    return nlohmann::json::parse(tool(arguments)).at("candidates");
  }

  /// Writes pulsars in white noise, and returns the file's name.
  std::string write_pulsars(const std::vector<SimulatedPulsar>& pulsars, std::uint32_t seed = 1,
                            std::uint32_t samples = 1U << 16, const std::string& name = "pulsars.tim") {
    auto series = simulate_series({samples, sample_time_s, seed, {.power = 0}});
    for (const auto& pulsar : pulsars) inject_pulsar(series, sample_time_s, pulsar, 1);
    write_series(scratch_ / name, {.sample_time_s = sample_time_s, .start_mjd = 60000.25, .source = name},
                 series);
    return name;
  }

  static std::string telescope_file(const std::string& name) {
    return shared_folder() / "telescope-data" / name;
  }

  static std::size_t count_significant(const nlohmann::json& candidates) {
    return static_cast<std::size_t>(
        std::count_if(candidates.begin(), candidates.end(),
                      [](const auto& found) { return static_cast<bool>(found.at("is_significant")); }));
  }

  ScratchFolder scratch_;
};

}  // namespace pulsegrid::test
