// The server reads the logs that the real wrapper and app write.

#include "server-stub/views/trace.hpp"

#include "common/text.hpp"
#include "tests/wrapper/faulty_search.hpp"

namespace pulsegrid::server::views {
namespace {

class RealLog : public testing::Test {
 protected:
  /// The log of a search that survives this fault.
  std::string log_of(const fake::Fault& fault, const std::vector<std::string>& flags = {}) {
    drivers_.install("card", {.faults = {fault}});
    const auto run = search_.run(drivers_.environment(), flags);
    EXPECT_TRUE(run.status.succeeded()) << run.errors;
    return run.errors;
  }

  /// The public trace has each line of the report but for the device's two, in order. Of the series' line
  /// and of a frame, it may have only the start.
  static void expect_whole_trace(const std::string& log) {
    SCOPED_TRACE(log);
    const std::string trace = public_trace(log);
    const auto shown = split_lines(trace);
    const auto lines = split_lines(log);
    auto line = std::ranges::find_if(lines, [](auto text) { return text.starts_with("  backend "); });
    std::size_t next = 1;  // After the headline.
    for (; line != lines.end() && line->starts_with(' '); ++line) {
      auto wanted = split_words(*line);
      if (wanted.at(0) == "device" || wanted.at(0) == "driver") continue;
      ASSERT_LT(next, shown.size()) << *line;
      auto found = split_words(shown[next++]);
      if (wanted[0] == "series" || wanted[0].starts_with('#')) {
        wanted.resize(2);
        found.resize(2);
      }
      EXPECT_EQ(found, wanted);
    }
    EXPECT_EQ(next, shown.size());
  }

  test::FakeDrivers drivers_;
  test::FaultySearch search_{1};
};

TEST_F(RealLog, OfACrashGivesItsSignatureAndTrace) {
  const auto log = log_of({.action = fake::Action::segfault, .at = "screen"});
  EXPECT_TRUE(has_crash_report(log));
  EXPECT_EQ(failure_signature("", log),
            "crash in the OpenCL driver: ended with signal 11, at libcard.so fake_driver_segfault");
  expect_whole_trace(log);
  EXPECT_THAT(public_trace(log), testing::HasSubstr("\n  series     1 of 1, after template "));
  EXPECT_THAT(public_trace(log), testing::HasSubstr(" main at main.cpp:"));
}

TEST_F(RealLog, OfAHangGivesItsSignatureAndTrace) {
  const auto log = log_of({.action = fake::Action::hang, .at = "screen"}, {"--hang-limit", "1"});
  EXPECT_TRUE(has_crash_report(log));
  EXPECT_EQ(failure_signature("", log), "hang in the OpenCL driver");
  expect_whole_trace(log);
}

TEST_F(RealLog, OfAFailedCallGivesTheErrorAndTheRestart) {
  const auto log = log_of({.action = fake::Action::fail, .at = "screen", .status = -5});
  const std::string error = "clEnqueueNDRangeKernel failed with error -5 (CL_OUT_OF_RESOURCES)";
  EXPECT_FALSE(has_crash_report(log));
  EXPECT_EQ(failure_signature("it failed", log), error) << log;
  EXPECT_EQ(public_trace(log), error + "\npulsegrid-app ended with exit code 6") << log;
}

TEST_F(RealLog, OfADriversOwnExitSaysSo) {
  const auto log = log_of({.action = fake::Action::exit, .at = "clCreateContext", .status = 0});
  EXPECT_EQ(failure_signature("it failed", log), "the driver ended the program") << log;
}

}  // namespace
}  // namespace pulsegrid::server::views
