#pragma once

#include <filesystem>
#include <map>

#include "common/search/result_compare.hpp"
#include "tests/support/fake_driver/fake_drivers.hpp"

namespace pulsegrid::test {

/// A bundle of small series with known results, and the real wrapper to search it.
class FaultySearch {
 public:
  static constexpr int templates = 10;

  explicit FaultySearch(std::size_t series) : series_(series) {
    work_.write("zap", "59.5 60.5\n");
    for (std::size_t i = 0; i < series; ++i) {
      prepare({"pulsegrid", "simulate", input(i), "--samples", FakeDrivers::compiled_samples, "--seed",
               std::to_string(i + 1), "--bank", "bank", "--templates", std::to_string(templates)});
    }
    prepare(arguments("pulsegrid-app", {"--backend", "cpu"}));
    for (std::size_t i = 0; i < series; ++i) expected_.push_back(read_result(output(i)));
    clear();
  }

  void clear() const {
    for (std::size_t i = 0; i < series_; ++i) std::filesystem::remove(output(i));
  }

  [[nodiscard]] CapturedRun run(const std::map<std::string, std::string>& environment,
                                const std::vector<std::string>& more = {},
                                const std::string& wrapper = program("pulsegrid-wrapper")) const {
    return run_and_capture(
        {.arguments = arguments(wrapper, more), .folder = work_.path(), .environment = environment},
        std::chrono::minutes(9));
  }

  /// How many results there are. Any that is wrong fails the test.
  [[nodiscard]] std::size_t right_results() const {
    std::size_t count = 0;
    for (std::size_t i = 0; i < series_; ++i) {
      if (!std::filesystem::exists(output(i))) continue;
      EXPECT_THAT(compare_results(expected_[i].rows, read_result(output(i)).rows).differences,
                  ::testing::IsEmpty());
      ++count;
    }
    return count;
  }

  /// How often a run's log says that it finished this series.
  static std::size_t times_finished(const CapturedRun& run, std::size_t series) {
    const std::string mark = "info: " + input(series) + ": ";
    std::size_t count = 0;
    for (auto at = run.errors.find(mark); at != std::string::npos; at = run.errors.find(mark, at + 1)) {
      count += std::isdigit(run.errors[at + mark.size()]) != 0 ? 1 : 0;
    }
    return count;
  }

 private:
  static std::string input(std::size_t series) { return fmt::format("{}.binary", series); }
  [[nodiscard]] std::string output(std::size_t series) const {
    return work_ / fmt::format("{}.cand", series);
  }

  void prepare(const std::vector<std::string>& command) const {
    const auto done = test::run(work_.path(), command);
    EXPECT_TRUE(done.status.succeeded()) << done.errors;
  }

  [[nodiscard]] std::vector<std::string> arguments(const std::string& name,
                                                   std::vector<std::string> words) const {
    words.insert(words.begin(), {name, "-t", "bank", "-l", "zap"});
    words.insert(words.end(), FakeDrivers::compiled_flags.begin(), FakeDrivers::compiled_flags.end());
    for (std::size_t i = 0; i < series_; ++i) words.insert(words.end(), {"-i", input(i), "-o", output(i)});
    return words;
  }

  std::size_t series_;
  ScratchFolder work_;
  std::vector<ResultFile> expected_;
};

}  // namespace pulsegrid::test
