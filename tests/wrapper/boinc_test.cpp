#include <unistd.h>

#include "client/channels.hpp"
#include "tests/wrapper/wrapper_fixture.hpp"

namespace pulsegrid::test {
namespace {

using ::testing::HasSubstr;

class UnderBoinc : public WrapperFixture {
 protected:
  UnderBoinc() { set_init_data(""); }

  void set_init_data(const std::string& elements) {
    work_.write("init_data.xml",
                fmt::format("<app_init_data>\n<shm_key>-1</shm_key>\n{}\n</app_init_data>\n", elements));
  }

  void send(std::string_view message) {
    ASSERT_TRUE(eventually([&] { return channels_.send_control(message); }));
  }

  [[nodiscard]] bool has_finish_file() const {
    return std::filesystem::exists(work_ / "boinc_finish_called");
  }

  std::string mixed_gpus() {
    return listing({{fake_gpu(0, "Intel(R) Corporation", "Intel"),
                     fake_gpu(1, "NVIDIA Corporation", "CUDA"),
                     fake_gpu(2, "NVIDIA Corporation", "CUDA"),
                     {.index = 3, .vendor = "GenuineIntel"}}});
  }

  client::Channels channels_{work_.path()};
};

TEST_F(UnderBoinc, ResolvesLinksAndKeepsToTheCpuThatItWasGiven) {
  set_init_data(
      "<ncpus>3</ncpus>\n<checkpoint_period>60</checkpoint_period>\n<wu_cpu_time>1000</wu_cpu_time>");
  work_.write("in", "<soft_link>../../projects/p/series.bin4</soft_link>\n");
  work_.write("out", "<soft_link>../../projects/p/wu_0_0</soft_link>\n");
  work_.write("bank", "1000 0 0\n");
  set_app("echo hello >&2; progress 50 0");
  EXPECT_TRUE(finish(command()).status.succeeded());
  EXPECT_THAT(calls().at(0),
              HasSubstr("-i ../../projects/p/series.bin4 -o ../../projects/p/wu_0_0 -t bank "
                        "-c pulsegrid_checkpoint --backend cpu --threads 3 --checkpoint-interval 60"));
  EXPECT_EQ(work_.read("boinc_finish_called"), "0\n");
  EXPECT_THAT(work_.read("stderr.txt"), HasSubstr("hello\n"));
  const auto status = channels_.take_status().value_or(client::AppStatus{});
  EXPECT_EQ(status.fraction_done, 1);
  EXPECT_GE(status.cpu_time_s, 1000);
}

TEST_F(UnderBoinc, UsesTheAssignedGpu) {
  set_init_data(
      "<gpu_type>NVIDIA</gpu_type>\n<gpu_device_num>0</gpu_device_num>\n<gpu_opencl_dev_index>1</"
      "gpu_opencl_dev_index>");
  set_app("exit 0", mixed_gpus());
  EXPECT_TRUE(finish(command()).status.succeeded());
  EXPECT_THAT(calls().at(0), HasSubstr("--backend auto"));
  EXPECT_THAT(calls().at(0), HasSubstr("-D 2"));
}

TEST_F(UnderBoinc, UnderstandsTheStockClientsInitData) {
  SKIP_WITHOUT_SHARED_FOLDER();
  auto text = read_file(shared_folder() / "boinc/captures/41_init_data_nvidia_constructed.xml", 1 << 20);
  text.replace(text.find("12004"), 5, std::to_string(::getpid()));  // <client_pid>
  work_.write("init_data.xml", text);
  set_app("exit 0", mixed_gpus());
  EXPECT_TRUE(finish(command()).status.succeeded());
  EXPECT_THAT(calls().at(0), HasSubstr("--threads 1 --checkpoint-interval 60 -D 2"));
}

TEST_F(UnderBoinc, PostponesATaskWhoseGpuIsMissing) {
  set_init_data("<gpu_type>ATI</gpu_type>\n<gpu_device_num>0</gpu_device_num>");
  set_app("exit 0", mixed_gpus());
  EXPECT_TRUE(finish(command()).status.succeeded());
  EXPECT_THAT(work_.read("boinc_temporary_exit"),
              HasSubstr("600\nOpenCL does not offer the assigned GPU, ATI 0\n"));
  EXPECT_FALSE(has_finish_file());
  EXPECT_TRUE(calls().empty());
}

TEST_F(UnderBoinc, ReportsTheAppsProgressCpuTimeAndCheckpoints) {
  set_app("i=0; while [ $i -lt 30000 ]; do i=$((i + 1)); done; progress 25 20; while :; do :; done");
  const Process wrapper(command());
  client::AppStatus status;
  EXPECT_TRUE(eventually([&] {
    status = channels_.take_status().value_or(status);
    return status.checkpoint_cpu_time_s > 0 && status.cpu_time_s > status.checkpoint_cpu_time_s;
  }));
  EXPECT_EQ(status.fraction_done, 0.25);
}

TEST_F(UnderBoinc, SuspendsAndResumesTheApp) {
  set_app(R"(echo $$ > "$notes/pid"; exec sleep 600)");
  const Process wrapper(command());
  const pid_t app = await_pid(bin_ / "pid");
  send("<suspend/>");
  EXPECT_TRUE(eventually([&] { return process_state(app) == 'T'; }));
  send("<resume/>");
  EXPECT_TRUE(eventually([&] { return process_state(app) == 'S'; }));
}

TEST_F(UnderBoinc, QuitCheckpointsEvenASuspendedApp) {
  set_app(R"(trap 'touch "$notes/checkpointed"; exit 8' TERM; echo $$ > "$notes/pid"; while :; do :; done)");
  Process wrapper(command());
  const pid_t app = await_pid(bin_ / "pid");
  send("<suspend/>");
  ASSERT_TRUE(eventually([&] { return process_state(app) == 'T'; }));
  send("<quit/>");
  EXPECT_TRUE(wrapper.wait().succeeded());
  EXPECT_TRUE(std::filesystem::exists(bin_ / "checkpointed"));
  EXPECT_FALSE(has_finish_file());
}

TEST_F(UnderBoinc, ASearchThatFinishesWhileQuittingHasFinished) {
  set_app(R"(trap 'exit 0' TERM; echo $$ > "$notes/pid"; while :; do sleep 0.02; done)");
  Process wrapper(command());
  await_pid(bin_ / "pid");
  send("<quit/>");
  EXPECT_TRUE(wrapper.wait().succeeded());
  EXPECT_TRUE(has_finish_file());
}

TEST_F(UnderBoinc, AbortKillsTheApp) {
  set_app(endless);
  Process wrapper(command());
  const pid_t app = await_pid(bin_ / "pid");
  send("<abort/>");
  EXPECT_EQ(wrapper.wait().code, 194);
  EXPECT_EQ(process_state(app), 'Z');
  EXPECT_FALSE(has_finish_file());
}

TEST_F(UnderBoinc, BadInputFailsTheTask) {
  set_app("exit 3");
  EXPECT_EQ(finish(command()).status.code, 3);
  EXPECT_THAT(work_.read("stderr.txt"), HasSubstr("a restart cannot cure"));
  EXPECT_FALSE(has_finish_file());
}

}  // namespace
}  // namespace pulsegrid::test
