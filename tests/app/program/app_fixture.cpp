#include "tests/app/program/app_fixture.hpp"

#include "app/io/series_file.hpp"
#include "common/search/bank_file.hpp"
#include "common/text.hpp"

namespace pulsegrid::test {

void AppFixture::write_inputs(int series, std::size_t templates) {
  for (int index = 0; index < series; ++index) {
    write_series_file(index, usual_simulation);
    flags_.inputs.push_back(fmt::format("{}.binary", index));
    flags_.outputs.push_back(fmt::format("{}.cand", index));
  }
  flags_.bank = "orbits.bank";
  write_bank(folder_ / flags_.bank, simulate_bank(usual_simulation, templates));
  flags_.zap_list = "mains.zap";
  folder_.write(flags_.zap_list, "49.9 50.1\n");
}

void AppFixture::write_series_file(int series, Simulation simulation) const {
  simulation.seed += series;
  write_series(folder_ / fmt::format("{}.binary", series), {.sample_time_s = simulation.sample_time_s},
               simulate_series(simulation));
}

Command AppFixture::command() const {
  auto arguments = to_arguments(flags_);
  arguments.insert(arguments.begin(), program("pulsegrid-app"));
  return {.arguments = arguments, .folder = folder_.path(), .environment = environment_};
}

CapturedRun AppFixture::finish() const { return run_and_capture(command(), std::chrono::minutes(9)); }

std::string AppFixture::succeed() const {
  const CapturedRun ended = finish();
  EXPECT_TRUE(ended.status.succeeded()) << ended.status.describe() << "\n" << ended.errors;
  return ended.errors;
}

std::vector<std::string> AppFixture::results() const {
  std::vector<std::string> bodies;
  for (const auto& output : flags_.outputs) {
    const std::string text = folder_.read(output);
    std::string& body = bodies.emplace_back();
    for (const auto line : split_lines(text)) {
      if (!line.starts_with("% ")) body.append(line).push_back('\n');
    }
    EXPECT_NE(body, "%DONE%\n") << output << " has no candidates to compare";
  }
  return bodies;
}

std::vector<std::string> AppFixture::uninterrupted_results() {
  const ScratchFolder elsewhere;
  const SearchFlags kept = flags_;
  flags_.checkpoint.clear();
  for (auto& output : flags_.outputs) output = elsewhere / output;
  succeed();
  auto bodies = results();
  flags_ = kept;
  return bodies;
}

}  // namespace pulsegrid::test
