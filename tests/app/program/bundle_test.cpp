// Runs of several series, with each backend.

#include <fstream>

#include "tests/app/program/app_fixture.hpp"
#include "tests/app/program/paced_app.hpp"
#include "tests/app/support/agreement.hpp"

namespace pulsegrid::test {
namespace {

struct Footprint {
  std::size_t host_kept_kb = SIZE_MAX;
  std::size_t device_peak_bytes = 0;
  std::size_t contexts = 0;
  std::size_t buffers = 0;
  std::size_t programs = 0;
};

class Bundle : public AppFixture, public testing::WithParamInterface<std::string> {
 protected:
  Bundle() { flags_.backend = GetParam(); }

  /// The footprints after the 6th series and after the 20th, whose lengths cycle through those given.
  std::pair<Footprint, Footprint> footprints(const std::vector<std::uint32_t>& lengths) {
    constexpr int series = 21;  // One more, so that the app is still there to be measured.
    write_inputs(series, 2);
    for (int i = 0; i < series; ++i) write_series_file(i, {.samples = lengths[i % lengths.size()]});
    warm_caches(lengths.size());

    environment_["OPENCL_LAYERS"] = COUNTING_LAYER;
    environment_["COUNTING_LAYER_REPORT"] = folder_ / "counts";
    environment_["MALLOC_MMAP_THRESHOLD_"] =
        "65536";  // Or glibc would hold on to freed megabytes, at random.
    PacedApp app(command());
    const Footprint early = footprint_after(app, 6);
    const Footprint late = footprint_after(app, 20);
    EXPECT_TRUE(app.run_to_end().succeeded());

    EXPECT_EQ(late.contexts, GetParam() == "cpu" ? 0U : 1U);
    EXPECT_EQ(late.device_peak_bytes > 0, GetParam() != "cpu");
    EXPECT_EQ(late.device_peak_bytes, early.device_peak_bytes);
#ifndef PULSEGRID_SANITIZED  // A sanitizer holds on to freed memory.
    // Less than the samples of the series in between, were they kept.
    EXPECT_LT(late.host_kept_kb, early.host_kept_kb + 14 * sizeof(float) * std::ranges::min(lengths) / 1024);
#endif
    return {early, late};
  }

 private:
  /// The compiler's memory would hide any growth.
  void warm_caches(std::size_t series) {
    const SearchFlags all = flags_;
    flags_.inputs.resize(series);
    flags_.outputs.resize(series);
    std::ignore = uninterrupted_results();
    flags_ = all;
  }

  Footprint footprint_after(PacedApp& app, std::uint64_t series) const {
    Footprint footprint;
    // The least of three, since a driver's compiler takes megabytes for a moment, and never the same number.
    for (std::uint64_t done = series - 2; done <= series; ++done) {
      app.advance_to(2 * done);
      const std::string status = read_file(fmt::format("/proc/{}/status", app.process().pid()), 1 << 16);
      footprint.host_kept_kb =
          std::min(footprint.host_kept_kb, std::stoul(status.substr(status.find("RssAnon:") + 8)));
    }
    std::ifstream(folder_ / "counts") >> footprint.device_peak_bytes >> footprint.contexts >>
        footprint.buffers >> footprint.programs;
    return footprint;
  }
};

TEST_P(Bundle, OfTwentyEqualLengthsSetsUpOnceAndStaysFlat) {
  const auto [early, late] = footprints({usual_simulation.samples});
  EXPECT_EQ(late.buffers, early.buffers);
  EXPECT_EQ(late.programs, early.programs);
}

TEST_P(Bundle, OfTwentyDifferingLengthsStaysFlatAndChangesNoResult) {
  footprints({usual_simulation.samples, 65'536, 45'000});
  const auto bundled = results().back();
  flags_.inputs = {flags_.inputs.back()};
  flags_.outputs = {flags_.outputs.back()};
  EXPECT_EQ(uninterrupted_results()[0], bundled);
}

TEST_P(Bundle, KilledOnTheCpuResumesHere) {
  write_inputs(2, 60);
  flags_.settings.false_alarm = 0.999;
  flags_.checkpoint = "saved";
  flags_.checkpoint_interval_s = 0;
  flags_.threads = 1;
  flags_.backend = "cpu";
  const auto expected = uninterrupted_results();
  PacedApp(command()).advance_to(60 + 20);

  flags_.backend = GetParam();
  EXPECT_THAT(succeed(), testing::ContainsRegex("1.binary: resuming after .* by " + GetParam()));
  EXPECT_EQ(results()[0], expected[0]);
  EXPECT_TRUE(agree(parse_result(expected[1], "cpu").rows, read_result(folder_ / "1.cand").rows));
}

INSTANTIATE_TEST_SUITE_P(, Bundle, testing::Values("cpu", "opencl", "clfft"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace pulsegrid::test
