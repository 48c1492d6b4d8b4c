#include <csignal>
#include <thread>

#include "app/io/checkpoint_file.hpp"
#include "tests/app/program/app_fixture.hpp"
#include "tests/app/program/paced_app.hpp"
#include "tests/app/support/agreement.hpp"
#include "tests/app/support/raw_series.hpp"

namespace pulsegrid::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

class Restart : public AppFixture {
 protected:
  Restart() {
    flags_.checkpoint = "saved";
    flags_.checkpoint_interval_s = 0;
    flags_.threads = 1;
    // Noise fills the list, so every stretch of the bank leaves its mark on the result.
    flags_.settings.false_alarm = 0.999;
  }

  /// Returns the last report that was read.
  Progress kill_after(std::uint64_t templates_done, std::chrono::microseconds delay = {}) {
    PacedApp app(command());
    const Progress report = app.advance_to(templates_done);
    std::this_thread::sleep_for(delay);
    app.process().send_signal(SIGKILL);
    EXPECT_EQ(app.process().wait().signal, SIGKILL);
    return report;
  }

  /// Where the log says that the search resumed, or 0.
  static std::size_t resumed_at(const std::string& log) {
    constexpr std::string_view phrase = "resuming after template ";
    const auto at = log.find(phrase);
    return at == std::string::npos ? 0 : std::stoul(log.substr(at + phrase.size()));
  }

  void expect_nothing_reused_after(const std::function<void()>& change) {
    write_inputs(2, 80);
    kill_after(80 + 20);
    ASSERT_TRUE(fs::exists(folder_ / "0.cand") && fs::exists(folder_ / "saved.previous"));
    const std::string stale = folder_.read("0.cand");
    change();
    EXPECT_EQ(resumed_at(succeed()), 0U);
    EXPECT_NE(folder_.read("0.cand"), stale);
    EXPECT_EQ(results(), uninterrupted_results());
  }
};

TEST_F(Restart, TwentyKillsChangeNoResult) {
  constexpr std::uint64_t templates = 400;
  constexpr std::uint64_t kills = 20;
  constexpr std::uint64_t stretch = 3 * templates / (kills + 1);
  write_inputs(3, templates);
  Dice dice(1);
  int within_series = 0;
  for (std::uint64_t kill = 0; kill < kills; ++kill) {
    // The delay scatters the kills over searching, saving and the change of series.
    const std::uint64_t moment = kill * stretch + 1 + dice.below(stretch);
    const Progress report = kill_after(moment, std::chrono::microseconds(dice.below(10'000)));
    within_series += report.templates_saved % templates != 0 ? 1 : 0;

    const Progress resumed = PacedApp(command()).advance_to(report.series * templates + 1);
    EXPECT_GE(resumed.templates_saved, report.templates_saved) << "kill " << kill;
  }
  EXPECT_GE(within_series, 17);
  EXPECT_GT(resumed_at(succeed()), 0U);
  EXPECT_EQ(results(), uninterrupted_results());
  EXPECT_EQ(std::distance(fs::directory_iterator(folder_.path()), {}), 3 + 3 + 2) << "files were left behind";
}

TEST_F(Restart, AFinishedSeriesIsNeverRedoneEvenWithoutACheckpoint) {
  write_inputs(3, 80);
  kill_after(80 + 20);
  fs::create_hard_link(folder_ / "0.cand", folder_ / "first");
  CheckpointFile(folder_ / "saved").remove();
  flags_.threads = 2;

  PacedApp app(command());
  EXPECT_EQ(app.next_report().value().templates_done, 80U);
  EXPECT_TRUE(app.run_to_end().succeeded());
  EXPECT_TRUE(fs::equivalent(folder_ / "0.cand", folder_ / "first"));
  EXPECT_THAT(succeed(), Not(HasSubstr("candidates from")));
  EXPECT_EQ(results(), uninterrupted_results());
}

TEST_F(Restart, AResultThatWasCutEditedOrSwappedIsSearchedAgain) {
  write_inputs(4, 5);
  succeed();
  const auto expected = results();
  std::string edited = folder_.read("1.cand");
  edited.erase(edited.find(expected[1]), expected[1].find('\n') + 1);
  folder_.write("0.cand", folder_.read("0.cand").substr(0, 1000));
  folder_.write("1.cand", edited);
  folder_.write("2.cand", folder_.read("3.cand"));
  folder_.write("3.cand", "%DONE%\n");
  succeed();
  EXPECT_EQ(results(), expected);
}

TEST_F(Restart, NothingIsReusedForOtherSamplesUnderTheSameNames) {
  expect_nothing_reused_after([&] {
    Simulation other = usual_simulation;
    other.seed = 100;
    for (const int series : {0, 1}) write_series_file(series, other);
  });
}

TEST_F(Restart, NothingIsReusedForAnotherBank) {
  expect_nothing_reused_after([&] { folder_.write(flags_.bank, "70 0.01 2\n" + folder_.read(flags_.bank)); });
}

TEST_F(Restart, NothingIsReusedForAnotherZapList) {
  expect_nothing_reused_after([&] { folder_.write(flags_.zap_list, "49.9 50.2\n"); });
}

TEST_F(Restart, NothingIsReusedForAnotherTopFrequency) {
  expect_nothing_reused_after([&] { flags_.settings.max_frequency_hz = 399; });
}

TEST_F(Restart, NothingIsReusedForAnotherFalseAlarm) {
  expect_nothing_reused_after([&] { flags_.settings.false_alarm = 0.5; });
}

TEST_F(Restart, NothingIsReusedForAnotherPadding) {
  expect_nothing_reused_after([&] { flags_.settings.padding = 2; });
}

TEST_F(Restart, NothingIsReusedForAnotherWindow) {
  expect_nothing_reused_after([&] { ++flags_.settings.window_bins; });
}

TEST_F(Restart, ADamagedCheckpointFallsBackToTheOneBefore) {
  write_inputs(1, 100);
  kill_after(40);
  folder_.write("saved", folder_.read("saved.previous").substr(0, 500));
  const std::string log = succeed();
  EXPECT_THAT(log, HasSubstr("saved: damaged"));
  EXPECT_GT(resumed_at(log), 0U);
  EXPECT_EQ(results(), uninterrupted_results());
}

TEST_F(Restart, TwoDamagedCheckpointsFallBackToTheStartOfThatSeries) {
  write_inputs(2, 100);
  kill_after(100 + 40);
  folder_.write("saved", "");
  folder_.write("saved.previous", std::string(4096, '\0'));
  const std::string log = succeed();
  EXPECT_THAT(log, HasSubstr("0.cand already holds"));
  EXPECT_EQ(resumed_at(log), 0U);
  EXPECT_EQ(results(), uninterrupted_results());
}

TEST_F(Restart, SigtermSavesTheSearchAndSaysThatItWasInterrupted) {
  write_inputs(1, 100);
  PacedApp app(command());
  const Progress report = app.advance_to(20);
  app.process().send_signal(SIGTERM);
  EXPECT_EQ(app.run_to_end().describe(), "exit code 8");
  EXPECT_FALSE(fs::exists(folder_ / "0.cand"));
  EXPECT_GT(resumed_at(succeed()), report.templates_done);
  EXPECT_EQ(results(), uninterrupted_results());
}

TEST_F(Restart, SigtermSavesWithoutWaitingForTheInterval) {
  write_inputs(1, 100'000);
  flags_.checkpoint_interval_s = 1e6;
  PacedApp app(command());
  const Progress report = app.advance_to(1);
  EXPECT_EQ(report.templates_saved, 0U);
  app.process().send_signal(SIGTERM);
  EXPECT_EQ(app.run_to_end().describe(), "exit code 8");
  EXPECT_GE(PacedApp(command()).next_report().value().templates_saved, report.templates_done);
}

TEST_F(Restart, ACheckpointOfVersionOneStillResumes) {
  std::string bank;
  for (int i = 0; i < 1000; ++i) bank += fmt::format("{} 0.0{} {}\n", 10 + i, 10 + i % 90, i % 7);
  folder_.write("orbits.bank", bank);
  folder_.write("mains.zap", "49 51\n");
  folder_.write("noise.binary", RawSeries{}.of_noise());
  fs::copy_file(FIXTURES "/version_1.checkpoint", folder_ / "saved");
  flags_ = {{"noise.binary"}, {"noise.cand"}, "orbits.bank", "mains.zap", "saved", {400, 0.5, 2, 101}};
  flags_.backend = "cpu";
  EXPECT_EQ(resumed_at(succeed()), 512U);
  EXPECT_TRUE(agree(parse_result(uninterrupted_results()[0], "uninterrupted").rows,
                    read_result(folder_ / "noise.cand").rows));
}

}  // namespace
}  // namespace pulsegrid::test
