#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/app_interface/search_flags.hpp"
#include "common/search/result_file.hpp"
#include "tests/app/support/environment.hpp"
#include "tests/app/support/trial.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::test {

/// Runs the real pulsegrid-app in a folder of its own. Series N is "N.binary", and its result "N.cand".
class AppFixture : public testing::Test {
 protected:
  /// Writes the series, the bank and the zap list, and has `flags_` name them.
  void write_inputs(int series, std::size_t templates);
  void write_series_file(int series, Simulation simulation) const;

  [[nodiscard]] Command command() const;
  [[nodiscard]] CapturedRun finish() const;
  /// Returns the log.
  std::string succeed() const;

  /// The lines of each result below its comments.
  [[nodiscard]] std::vector<std::string> results() const;
  /// What a run with no outputs or checkpoint to start from gives. It leaves those of the folder alone.
  [[nodiscard]] std::vector<std::string> uninterrupted_results();

  ScratchFolder folder_;
  SearchFlags flags_{.settings = usual_settings, .backend = "cpu", .device = chosen_device()};
  std::map<std::string, std::string> environment_;
};

}  // namespace pulsegrid::test
