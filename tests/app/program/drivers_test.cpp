// The app on hosts with no driver, with a damaged cache of programs, and with Oclgrind as its driver.

#include <sched.h>

#include "common/hash.hpp"
#include "tests/app/program/app_fixture.hpp"
#include "tests/app/support/agreement.hpp"

namespace pulsegrid::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class WithoutOpenCl : public AppFixture {
 protected:
  void expect_cpu_search_but_no_device(const std::string& cause) {
    write_inputs(1, 2);
    flags_.device.reset();
    for (const char* backend : {"opencl", "clfft"}) {
      flags_.backend = backend;
      const CapturedRun refused = finish();
      EXPECT_EQ(refused.status.describe(), "exit code 5");
      EXPECT_THAT(refused.errors, HasSubstr(cause));
    }
    flags_.backend = "auto";
    EXPECT_THAT(succeed(), HasSubstr(cause));
    flags_.backend = "cpu";
    EXPECT_EQ(results(), uninterrupted_results());
  }
};

TEST_F(WithoutOpenCl, TheAppLinksNeitherTheLoaderNorClfft) {
  environment_["LD_TRACE_LOADED_OBJECTS"] = "1";
  EXPECT_THAT(finish().output,
              testing::AllOf(HasSubstr("libc.so"), Not(HasSubstr("libOpenCL")), Not(HasSubstr("libclFFT"))));
}

TEST_F(WithoutOpenCl, ItSearchesWhenTheLoaderCannotBeLoaded) {
  folder_.write("libOpenCL.so.1", "found first, and not a library");
  environment_["LD_LIBRARY_PATH"] = folder_.path();
  expect_cpu_search_but_no_device("libOpenCL.so.1");
}

TEST_F(WithoutOpenCl, ItSearchesWhenTheLoaderFindsNoDriver) {
  environment_["OCL_ICD_VENDORS"] = folder_.path();
  expect_cpu_search_but_no_device("found no driver");
}

class ProgramCache : public AppFixture {
 protected:
  ProgramCache() {
    write_inputs(1, 2);
    flags_.backend = "opencl";
    environment_["XDG_CACHE_HOME"] = cache_.path();
  }

  ScratchFolder cache_;
};

TEST_F(ProgramCache, DamagedEntriesAreRebuiltAndWholeOnesKept) {
  const auto expected = uninterrupted_results();
  const std::vector<std::filesystem::path> entries(std::filesystem::directory_iterator(cache_ / "pulsegrid"),
                                                   {});
  // The last has a good checksum, so only the driver can tell that it is no program.
  const std::string junk(5000, 'x');
  const std::vector<std::string> damage{"", read_file(entries.at(1), 1 << 30).substr(0, 200),
                                        sha256_hex(junk) + junk};
  for (std::size_t i = 0; i < damage.size(); ++i) write_file_atomically(entries.at(i), damage[i]);
  std::filesystem::create_hard_link(entries.at(damage.size()), cache_ / "whole");

  EXPECT_EQ(uninterrupted_results(), expected);
  for (std::size_t i = 0; i < damage.size(); ++i)
    EXPECT_TRUE(read_file(entries[i], 1 << 30) != damage[i]) << i;
  EXPECT_TRUE(std::filesystem::equivalent(entries[damage.size()], cache_ / "whole"));
}

class Oclgrind : public AppFixture {
 protected:
  /// Oclgrind's compiler crashes if two threads use it, and the app builds on every core that it may use.
  void SetUp() override {
    ::sched_getaffinity(0, sizeof all_cores_, &all_cores_);
    cpu_set_t one_core{};
    CPU_SET(::sched_getcpu(), &one_core);
    ::sched_setaffinity(0, sizeof one_core, &one_core);
  }
  void TearDown() override { ::sched_setaffinity(0, sizeof all_cores_, &all_cores_); }

  /// The app opens the loader itself, past what the oclgrind command preloads. So Oclgrind is made the only
  /// driver, and takes its options from the environment. It cannot run what LLVM makes of optimised code, or
  /// of inlined `restrict` parameters.
  void expect_clean_run(std::uint32_t samples, int passes) {
    write_inputs(1, 2);
    write_series_file(0, {.samples = samples, .pulsar = usual_simulation.pulsar});
    flags_.settings = {.max_frequency_hz = 400, .false_alarm = 0.9, .padding = 2, .window_bins = 40};
    const auto expected = parse_result(uninterrupted_results()[0], "cpu").rows;

    flags_.backend = "opencl";
    flags_.device.reset();
    flags_.debug = true;
    environment_.insert({{"OCL_ICD_VENDORS", OCLGRIND_DRIVER},
                         {"OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable -Drestrict="},
                         {"OCLGRIND_DATA_RACES", "1"},
                         {"OCLGRIND_LOG", folder_ / "oclgrind.log"},
                         {"XDG_CACHE_HOME", folder_.path()}});
    const std::string log = succeed();
    EXPECT_THAT(log, HasSubstr("opencl on Oclgrind"));
    EXPECT_THAT(log, testing::ContainsRegex(fmt::format("passes [^,; ]+(,[^,; ]+){{{}}};", passes - 1)));
    EXPECT_EQ(folder_.read("oclgrind.log").substr(0, 4000), "");
    EXPECT_TRUE(agree(expected, read_result(folder_ / "0.cand").rows));
  }

 private:
  cpu_set_t all_cores_{};
};

TEST_F(Oclgrind, FindsNoFaultOrRaceInTwoPasses) { expect_clean_run(1009, 2); }

TEST_F(Oclgrind, FindsNoFaultOrRaceInThreePasses) {
  environment_["OCLGRIND_MAX_WGSIZE"] = "8";
  expect_clean_run(9371, 3);
}

TEST_F(Oclgrind, LosesNoCandidateInTinyWorkGroups) {
  environment_["OCLGRIND_MAX_WGSIZE"] = "2";
  expect_clean_run(3001, 3);
}

}  // namespace
}  // namespace pulsegrid::test
