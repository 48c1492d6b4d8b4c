#include <csignal>

#include "common/search/bank_file.hpp"
#include "tests/app/tool/tool_fixture.hpp"

namespace pulsegrid::test {
namespace {

using testing::HasSubstr;
using Search = ToolTest;

struct KnownPulsar {
  const char* label;
  const char* file;
  double frequency_hz;
  double tolerance_hz;
  double least_power;
};

class KnownPulsars : public ToolTest, public testing::WithParamInterface<KnownPulsar> {};

TEST_P(KnownPulsars, ComeFirstAtTheirFundamentalWithNoFlags) {
  SKIP_WITHOUT_SHARED_FOLDER();
  const auto top = search({telescope_file(GetParam().file)}).at(0);
  EXPECT_NEAR(top.at("frequency_hz"), GetParam().frequency_hz, GetParam().tolerance_hz);
  EXPECT_GT(top.at("power"), GetParam().least_power);
  EXPECT_TRUE(top.at("is_significant"));
  EXPECT_TRUE(top.at("flags").empty());
}

// The least powers are 0.7 of those that the data's description gives.
INSTANTIATE_TEST_SUITE_P(Search, KnownPulsars,
                         testing::Values(KnownPulsar{"GbtDat", "GBT_J1807-0847.dat", 6.1083, 0.003, 9030},
                                         KnownPulsar{"GbtTim", "GBT_J1807-0847.tim", 6.1083, 0.003, 9380},
                                         KnownPulsar{"B1929", "lovell_B1929+10.tim", 4.41430, 0.001, 25'900},
                                         KnownPulsar{"B0626", "lovell_B0626+24.tim", 2.09824, 0.0012, 1246}),
                         [](const auto& test) { return test.param.label; });

TEST_F(Search, FindsTheTutorialsPulsarAndItsDm) {
  SKIP_WITHOUT_SHARED_FOLDER();
  const auto top = search({telescope_file("tutorial.fil")}).at(0);
  EXPECT_NEAR(top.at("frequency_hz"), 4, 0.006);
  EXPECT_NEAR(top.at("dispersion_measure"), 30, 5);
}

TEST_F(Search, RecoversAnImposedOrbit) {
  SKIP_WITHOUT_SHARED_FOLDER();
  const auto file = telescope_file("lovell_B0626+24_orbit.tim");
  const double exact =
      search({file, "--bank", scratch_.write("exact.bank", "720 0.15 0.4\n")}).at(0).at("power");
  const auto top = search({file}).at(0);
  EXPECT_GT(exact, 1500);
  EXPECT_GT(top.at("power"), 0.9 * exact);
  EXPECT_NEAR(top.at("frequency_hz"), 2.09824, 0.005);
}

TEST_F(Search, NoiseGivesNothingSignificant) {
  for (std::uint32_t seed = 1; seed <= 20; ++seed) {
    const auto file = write_pulsars({}, seed, 1U << (14 + seed % 4));
    EXPECT_EQ(count_significant(search({file})), 0) << "seed " << seed;
  }
}

TEST_F(Search, APulsarOfAnyShapeIsOneCandidateAtItsFundamental) {
  std::uint32_t seed = 0;
  for (const double frequency_hz : {0.31, 2.713, 27.41, 313.37}) {
    for (const double width : {0.01, 0.05, 0.5}) {
      for (const double power : {80.0, 3000.0}) {
        if (frequency_hz < 0.5 && width > 0.1) continue;  // Whitening blanks all of it.
        SCOPED_TRACE(fmt::format("{} Hz, width {}, power {}", frequency_hz, width, power));
        const auto found = search({write_pulsars({{frequency_hz, no_orbit, power, width}}, ++seed)});
        EXPECT_NEAR(found.at(0).at("frequency_hz"), frequency_hz, 0.01 + 0.002 * frequency_hz);
        EXPECT_EQ(count_significant(found), 1);
      }
    }
  }
}

TEST_F(Search, ABrightSourceDoesNotHideAFaintOne) {
  const auto found = search({write_pulsars({{7.31, no_orbit, 20'000, 0.05}, {223.9, no_orbit, 100, 0.3}})});
  ASSERT_EQ(count_significant(found), 2);
  EXPECT_NEAR(found[0].at("frequency_hz"), 7.31, 0.01);
  EXPECT_NEAR(found[1].at("frequency_hz"), 223.9, 0.5);
}

TEST_F(Search, AnInjectionHasTheWantedPowerInRedNoise) {
  auto samples = simulate_series({1U << 16, sample_time_s, 5, {.power = 0}});
  for (std::size_t i = 1; i < samples.size(); ++i) samples[i] += 0.95F * samples[i - 1];
  write_series(scratch_ / "red.tim", {.sample_time_s = sample_time_s}, samples);
  const auto bank = scratch_.write("plain.bank", "1000 0 0\n");
  for (const char* frequency_hz : {"40.3", "340.3"}) {
    tool({"simulate", "both.tim", "--into", "red.tim", "--frequency", frequency_hz, "--power", "400",
          "--radius", "0", "--width", "1"});
    const auto top = search({"both.tim", "--bank", bank, "--min-frequency", "8"}).at(0);
    EXPECT_NEAR(top.at("frequency_hz"), std::stod(frequency_hz), 0.01);
    EXPECT_NEAR(top.at("power"), 400, 100);
  }
}

TEST_F(Search, AnInjectionNeverReplacesTheRealSeries) {
  const auto file = write_pulsars({});
  const auto before = scratch_.read(file);
  EXPECT_THAT(run(scratch_.path(), {"pulsegrid", "simulate", "./" + file, "--into", file}).errors,
              HasSubstr("would replace"));
  EXPECT_EQ(scratch_.read(file), before);
}

TEST_F(Search, ASimulatedBankReplacesNoSeries) {
  const auto file = write_pulsars({});
  const auto before = scratch_.read(file);
  EXPECT_THAT(
      run(scratch_.path(), {"pulsegrid", "simulate", "new.tim", "--into", file, "--bank", file}).errors,
      HasSubstr("the bank would replace the real series"));
  EXPECT_TRUE(scratch_.read(file) == before);
  EXPECT_THAT(run(scratch_.path(), {"pulsegrid", "simulate", "new.tim", "--bank", "./new.tim"}).errors,
              HasSubstr("the bank would replace the series"));
}

TEST_F(Search, ResumesAfterAnInterrupt) {
  const auto file = write_pulsars({{.power = 200}});
#ifdef PULSEGRID_SANITIZED  // A template takes up to 200 times as long.
  write_bank(scratch_ / "many.bank", simulate_bank({}, 400));
#else
  write_bank(scratch_ / "many.bank", simulate_bank({}, 2000));
#endif
  const std::vector<std::string> flags{file, "--bank", "many.bank", "--threads", "1", "--out"};
  const auto with_out = [&](const char* folder) {
    auto arguments = flags;
    arguments.emplace_back(folder);
    return arguments;
  };
  auto arguments = with_out("cut");
  arguments.insert(arguments.begin(), {program("pulsegrid"), "search", "--backend", "cpu"});
  const auto is_checkpoint = [](const auto& entry) { return entry.path().filename() == "checkpoint"; };
  // Ever later, until one comes within the templates.
  bool has_checkpoint = false;
  for (double cpu_time_s = 0.05; !has_checkpoint; cpu_time_s *= 2) {
    std::filesystem::remove_all(scratch_ / "cut");
    Process process({.arguments = arguments, .folder = scratch_.path()});
    ASSERT_TRUE(eventually([&] {
      return process.poll() ||
             (process.cpu_time_s() >= cpu_time_s && std::filesystem::exists(scratch_ / "cut"));
    }));
    process.send_signal(SIGINT);
    ASSERT_EQ(process.wait().code, static_cast<int>(ExitCode::interrupted));
    has_checkpoint =
        std::any_of(std::filesystem::recursive_directory_iterator(scratch_ / "cut"), {}, is_checkpoint);
  }
  EXPECT_EQ(search(with_out("cut")), search(with_out("whole")));
}

TEST_F(Search, AChangedFileIsSearchedAgain) {
  EXPECT_NEAR(search({write_pulsars({{31.7, no_orbit, 200}})}).at(0).at("frequency_hz"), 31.7, 0.1);
  EXPECT_NEAR(search({write_pulsars({{77.1, no_orbit, 200}})}).at(0).at("frequency_hz"), 77.1, 0.2);
}

TEST_F(Search, SeriesOfDifferentLengthsShareOneRanking) {
  const auto found = search({write_pulsars({{31.7, no_orbit, 100}}, 1, 1U << 15, "short.tim"),
                             write_pulsars({{77.1, no_orbit, 900}}, 2, 1U << 16, "long.tim")});
  ASSERT_EQ(count_significant(found), 2);
  EXPECT_EQ(found[0].at("file"), scratch_ / "long.tim");
  EXPECT_EQ(found[1].at("file"), scratch_ / "short.tim");
}

TEST_F(Search, SaysWhatItSearchedAndRefusesABadFileBeforeAnyWork) {
  const auto file = write_pulsars({{31.7, no_orbit, 200}});
  scratch_.write("notes.tim", "not a series");
  const auto refused = run(scratch_.path(), {"pulsegrid", "search", file, "notes.tim"});
  EXPECT_EQ(refused.status.code, static_cast<int>(ExitCode::bad_input));
  EXPECT_THAT(refused.errors, HasSubstr("notes.tim"));
  EXPECT_FALSE(std::filesystem::exists(scratch_ / "pulsegrid-out"));

  const auto ran = run(scratch_.path(), {"pulsegrid", "search", file, "--backend", "cpu"});
  EXPECT_THAT(ran.errors,
              testing::AllOf(HasSubstr("1 of 65.54 s"), HasSubstr("Hz, in sums"), HasSubstr("template")));
  EXPECT_THAT(ran.output, testing::ContainsRegex("\n +1 +31\\.[67]"));
}

}  // namespace
}  // namespace pulsegrid::test
