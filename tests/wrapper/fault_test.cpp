// The real wrapper and app, on a driver that passes its self-test and then fails.

#include "tests/wrapper/faulty_search.hpp"

namespace pulsegrid::test {
namespace {

using fake::Action;
using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class DriverFault : public ::testing::Test {
 protected:
  /// Expects the fault-free results, each computed once, and returns the log.
  std::string survive(const std::vector<fake::Fault>& faults, const std::vector<std::string>& flags = {},
                      const std::string& wrapper = program("pulsegrid-wrapper")) {
    drivers_.install("card", {.version = version_, .faults = faults});
    search_.clear();
    const auto run = search_.run(drivers_.environment(), flags, wrapper);
    EXPECT_TRUE(run.status.succeeded()) << run.errors;
    EXPECT_EQ(search_.right_results(), 2U) << run.errors;
    for (const std::size_t series : {0, 1})
      EXPECT_EQ(FaultySearch::times_finished(run, series), 1U) << run.errors;
    return run.errors;
  }

  FakeDrivers drivers_;
  std::string version_ = "535.1";
  FaultySearch search_{2};
};

TEST_F(DriverFault, AHealthyTaskLoadsTheDriverOnceUntilItIsReplaced) {
  survive({});
  EXPECT_THAT(survive({}), Not(HasSubstr("restarting")));
  EXPECT_EQ(drivers_.count("card", "load"), 1U);

  version_ = "550.2";
  EXPECT_THAT(survive({}),
              AllOf(HasSubstr("changed since its self-test"), HasSubstr("by opencl on Fake GPU")));
  EXPECT_EQ(drivers_.count("card", "open Fake GPU"), 2U);
}

TEST_F(DriverFault, ASegfaultInTheDriverLeavesATrace) {
  const auto log = survive({{.action = Action::segfault, .at = "take_series", .nth = 2}});
  for (const char* expected :
       {"crash in the OpenCL driver (libcard.so): pulsegrid-app ended with signal 11",
        "device     Fake GPU 0000:01:00.0", "driver     535.1",
        "series     2 of 2 (1.binary), after template 0 of 10", "last call  clEnqueueNDRangeKernel"}) {
    EXPECT_THAT(log, HasSubstr(expected));
  }
  EXPECT_THAT(log, ContainsRegex("#0  libcard.so\\+0x[0-9a-f]+ fake_driver_segfault\\+0x[0-9a-f]+\n"));
  EXPECT_THAT(log,
              ContainsRegex("pulsegrid::opencl::Device::enqueue\\(\\) const at runtime/device.cpp:[0-9]+\n"));
  EXPECT_THAT(log, ContainsRegex(" main at app/main.cpp:[0-9]+\n"));
}

TEST_F(DriverFault, ItsOwnExitIsNeitherSuccessNorBadInput) {
  EXPECT_THAT(survive({{.action = Action::exit, .at = "clCreateContext", .status = 0},
                       {.action = Action::exit, .at = "clCreateBuffer", .status = 3}}),
              AllOf(HasSubstr("the driver ended the program"), HasSubstr("exit code 6")));
}

TEST_F(DriverFault, ASegfaultOnTheDriversOwnThreadLeavesATrace) {
  EXPECT_THAT(survive({{.action = Action::segfault_in_thread, .at = "screen"}}),
              AllOf(HasSubstr("crash in the OpenCL driver"), HasSubstr("not the main one"),
                    HasSubstr("fake_driver_segfault")));
}

TEST_F(DriverFault, AnAbortIsBlamedOnTheDriverAndNotOnLibc) {
  EXPECT_THAT(
      survive({{.action = Action::abort, .at = "clCreateBuffer", .words = "LLVM ERROR: inconsistency"}}),
      AllOf(HasSubstr("LLVM ERROR"), HasSubstr("driver (libcard.so): pulsegrid-app ended with signal 6")));
}

TEST_F(DriverFault, AStrippedReleaseIsSymbolisedFromItsDebugFile) {
  const ScratchFolder release;
  const auto split =
      run_and_capture({.arguments = {PULSEGRID_SPLIT_SYMBOLS, release.path(), program("pulsegrid-app")}},
                      std::chrono::minutes(5));
  ASSERT_TRUE(split.status.succeeded()) << split.errors;
  std::filesystem::copy_file(program("pulsegrid-wrapper"), release / "pulsegrid-wrapper");
  const fake::Fault crash{.action = Action::segfault};
  EXPECT_THAT(survive({crash}, {}, release / "pulsegrid-wrapper"), HasSubstr(" at runtime/device.cpp:"));

  std::filesystem::remove(release / "pulsegrid-app.debug");
  EXPECT_THAT(
      survive({crash}, {}, release / "pulsegrid-wrapper"),
      AllOf(ContainsRegex("pulsegrid-app\\+0x[0-9a-f]+\n"), ContainsRegex("build +[0-9.]+ [0-9a-f]{16}")));
}

TEST_F(DriverFault, AHangIsEndedAndLeavesATrace) {
  EXPECT_THAT(survive({{.action = Action::hang, .at = "screen"}}, {"--hang-limit", "1"}),
              AllOf(HasSubstr("hang in the OpenCL driver (libcard.so): pulsegrid-app made no progress"),
                    HasSubstr("pulsegrid::opencl::run_rounds")));
}

TEST_F(DriverFault, MinusFiveOnTheSecondSeriesIsNotTakenForLowMemory) {
  EXPECT_THAT(
      survive({{.action = Action::fail, .at = "take_series", .nth = 2, .processes = 0, .status = -5}}),
      AllOf(HasSubstr("error -5 (CL_OUT_OF_RESOURCES)"), HasSubstr("exit code 6"),
            ContainsRegex("1.binary: [^\n]* by opencl")));
}

TEST_F(DriverFault, ALostDeviceLeavesTheRestToTheCpuAndIsTestedAgain) {
  EXPECT_THAT(
      survive({{.action = Action::lose_device, .at = "clEnqueueWriteBuffer", .processes = 0}}),
      AllOf(HasSubstr("with smaller batches"), HasSubstr("with the clfft backend"), HasSubstr("by cpu on")));
  survive({});
  EXPECT_EQ(drivers_.count("card", "open Fake GPU"), 2U);
}

TEST_F(DriverFault, ACrashInOurKernelsLeavesTheWorkToClfftFromThenOn) {
  const fake::Fault fault{.action = Action::segfault, .at = "columns", .processes = 0};
  EXPECT_THAT(survive({fault}), HasSubstr("by clfft on Fake GPU"));
  EXPECT_THAT(survive({fault}), AllOf(HasSubstr("by clfft on Fake GPU"), Not(HasSubstr("restarting"))));
}

TEST_F(DriverFault, AFailedAllocationShrinksTheBatchesAndThenStatesTheAmount) {
  fake::Fault fault{.at = "clEnqueueNDRangeKernel", .status = -4};
  EXPECT_THAT(survive({fault}), HasSubstr("with smaller batches"));

  fault.processes = 0;
  drivers_.install("card", {.version = version_, .faults = {fault}});
  search_.clear();
  const auto run = search_.run(drivers_.environment());
  EXPECT_EQ(run.status.code, 7);
  EXPECT_THAT(run.errors, ContainsRegex("the search needs [1-9][0-9]* MB free on Fake GPU"));
  EXPECT_EQ(search_.right_results(), 0U);
}

TEST_F(DriverFault, ZeroedOutputIsCaughtAndRedoneFromTheCheckpoint) {
  const fake::Fault fault{.action = Action::scale, .at = "screen", .nth = 6, .output = 2};
  EXPECT_THAT(survive({fault}, {"--small-batches", "--checkpoint-interval", "0"}),
              AllOf(HasSubstr("the device gave a wrong answer"), HasSubstr("resuming after template")));
}

TEST_F(DriverFault, SlightlyWrongOutputOfAnyKernelIsCaught) {
  // The first "columns" and "rows" of a search come after the two of whitening.
  const std::vector<std::tuple<const char*, unsigned, unsigned>> outputs{
      {"pad", 1, 1},     {"take_power", 1, 1}, {"flatten", 1, 1}, {"unfold", 1, 1}, {"take_series", 1, 1},
      {"columns", 3, 0}, {"columns", 3, 1},    {"mean", 1, 0},    {"rows", 3, 2},   {"screen", 1, 2}};
  for (const auto& [kernel, nth, output] : outputs) {
    EXPECT_THAT(
        survive({{.action = Action::scale, .at = kernel, .nth = nth, .factor = 1.005, .output = output}}),
        HasSubstr("the device gave a wrong answer"))
        << kernel << " " << output;
  }
}

TEST_F(DriverFault, ASkippedKernelIsCaught) {
  for (const char* kernel : {"columns", "mean", "rows", "pool", "screen"}) {
    EXPECT_THAT(survive({{.action = Action::skip, .at = kernel, .nth = 4}}, {"--small-batches"}),
                HasSubstr("the device gave a wrong answer"))
        << kernel;
  }
}

TEST_F(DriverFault, SlightlyWrongOutputOfClfftIsCaught) {
  const fake::Fault fault{
      .action = Action::scale, .at = "take_power", .nth = 3, .factor = 1.005, .output = 1};
  EXPECT_THAT(survive({fault}, {"--backend", "clfft"}), HasSubstr("wrong answer: a bin's amplitude"));
}

TEST_F(DriverFault, WorkGroupsShrinkToWhatTheDriverAllowsAKernel) {
  drivers_.install("card", {.vendor = "Intel", .kernel_work_items = 128});
  const auto run = search_.run(drivers_.environment());
  EXPECT_THAT(run.errors, AllOf(HasSubstr("by opencl on Fake GPU"), Not(HasSubstr("restarting"))));
  EXPECT_EQ(search_.right_results(), 2U);
}

TEST_F(DriverFault, TheCardThatIsAskedForIsUsedAcrossDrivers) {
  drivers_.install("a", {.vendor = "Intel", .gpus = {{"Small", 1}}});
  drivers_.install("b", {.gpus = {{"Left", 2}, {"Right", 3}}});
  const auto run = search_.run(drivers_.environment(), {"-D", "2"});
  EXPECT_THAT(run.errors, HasSubstr("by opencl on Right"));
  EXPECT_EQ(drivers_.count("a", "load"), 2U);  // To be listed and to be tested.
  EXPECT_EQ(search_.right_results(), 2U);
}

}  // namespace
}  // namespace pulsegrid::test
