#include "common/app_interface/boinc_gpus.hpp"
#include "common/app_interface/device_probe.hpp"
#include "tests/wrapper/wrapper_fixture.hpp"

namespace pulsegrid::test {
namespace {

using ::testing::HasSubstr;
using Doctor = WrapperFixture;

TEST_F(Doctor, ListsDevicesWhateverTheDriverPrintsAroundThem) {
  const DeviceInfo card{.is_gpu = true, .name = "Card\x1b[2J", .global_memory_bytes = std::uint64_t{8} << 30};
  set_app("", "echo driver says hello; " + listing({{card}}) + "; echo; echo goodbye");
  const auto text = finish(command({"doctor"})).output;
  EXPECT_THAT(text, HasSubstr("Device 0: Card?[2J (GPU)"));
  EXPECT_THAT(text, HasSubstr("8192 MiB"));
  const auto list = nlohmann::json::parse(finish(command({"doctor", "--json"})).output).get<DeviceList>();
  EXPECT_EQ(list.devices.at(0).name, card.name);
  EXPECT_TRUE(std::filesystem::is_empty(work_.path()));
}

TEST_F(Doctor, SurvivesADriverThatCrashesAndQuotesIt) {
  set_app("", R"(printf 'daemon is down \377' >&2; kill -ABRT $$)");
  const auto list = nlohmann::json::parse(finish(command({"doctor", "--json"})).output).get<DeviceList>();
  EXPECT_TRUE(list.devices.empty());
  EXPECT_THAT(list.problem, HasSubstr("signal 6 (Aborted): daemon is down"));
}

TEST(Probe, GivesUpOnSilenceAndOnNonsense) {
  const auto problem_of = [](const char* script, int deadline_ms) {
    const auto probe =
        run_and_capture({.arguments = {"/bin/sh", "-c", script}}, std::chrono::milliseconds(deadline_ms));
    return read_device_list(probe, deadline_ms / 1000.0).problem;
  };
  EXPECT_THAT(problem_of("exec sleep 600", 50), HasSubstr("no answer in 0.05 s"));
  EXPECT_THAT(problem_of("echo '{}'", 60'000), HasSubstr("printed no list"));
}

TEST(BoincGpus, CountsByPlatformAndTakesACardOnce) {
  const DeviceList list{{fake_gpu(0, "ARM", "Mesa"), fake_gpu(1, "AMD", "Mesa"), fake_gpu(2, "Intel", "Neo"),
                         fake_gpu(3, "Intel", "Beignet")}};
  const auto gpus = boinc_gpus(list);
  ASSERT_EQ(gpus.size(), 2U);
  EXPECT_EQ(std::tuple(gpus[0].type, gpus[0].device_num, gpus[0].opencl_index), std::tuple("ATI", 0, 1));
  EXPECT_EQ(gpus[1].device.index, 2U);
  EXPECT_FALSE(find_boinc_gpu(list, "ATI", 0, 0));
  EXPECT_TRUE(find_boinc_gpu(list, "ATI", -1, 0));
}

TEST(BoincGpus, LeavesOutABrokenCardWithoutRenumberingTheOthers) {
  DeviceList list{{fake_gpu(0, "NVIDIA", "CUDA"), fake_gpu(1, "NVIDIA", "CUDA")}};
  list.devices[0].problem = "the self-test failed";
  const auto gpus = boinc_gpus(list);
  ASSERT_EQ(gpus.size(), 1U);
  EXPECT_EQ(std::tuple(gpus[0].device_num, gpus[0].opencl_index), std::tuple(1, 1));
}

}  // namespace
}  // namespace pulsegrid::test
