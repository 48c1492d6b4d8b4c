#include <unistd.h>

#include <thread>

#include "client/running/channels.hpp"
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
  EXPECT_THAT(calls().at(0), HasSubstr("--backend opencl"));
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
              HasSubstr("600\nOpenCL does not offer the assigned GPU, ATI 0"));
  EXPECT_FALSE(has_finish_file());
  EXPECT_TRUE(calls().empty());
}

TEST_F(UnderBoinc, ALongReasonToPostponeFitsTheStockClientsBuffer) {
  set_init_data("<gpu_type>ATI</gpu_type>\n<gpu_device_num>0</gpu_device_num>");
  set_app("exit 0", listing({.problem = std::string(300, 'x')}));
  EXPECT_TRUE(finish(command()).status.succeeded());
  EXPECT_THAT(work_.read("boinc_temporary_exit"),
              testing::MatchesRegex("600\n[^\n]{251}\\.\\.\\.\nnotice\n"));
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
  set_app(R"(trap ': > "$notes/checkpointed"; exit 8' TERM; echo $$ > "$notes/pid"; while :; do :; done)");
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
  set_app(R"(trap 'exit 0' TERM; echo $$ > "$notes/pid"; while :; do :; done)");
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

TEST_F(UnderBoinc, QuitEndsAnAppThatIgnoresIt) {
  set_app(R"(trap '' TERM; echo $$ > "$notes/pid"; exec sleep 600)");
  Process wrapper(command());
  const pid_t app = await_pid(bin_ / "pid");
  send("<quit/>");
  EXPECT_TRUE(wrapper.wait().succeeded());
  EXPECT_EQ(process_state(app), 'Z');
  EXPECT_FALSE(has_finish_file());
}

TEST_F(UnderBoinc, QuitsWhenTheClientDies) {
  std::optional<Process> client(Command{.arguments = {"/bin/sleep", "600"}});
  set_init_data(fmt::format("<client_pid>{}</client_pid>", client->pid()));
  set_app(endless);
  Process wrapper(command());
  const pid_t app = await_pid(bin_ / "pid");
  client.reset();
  EXPECT_TRUE(wrapper.wait().succeeded());
  EXPECT_EQ(process_state(app), 'Z');
  EXPECT_FALSE(has_finish_file());
}

TEST_F(UnderBoinc, ASuspensionIsNoHang) {
  set_init_data("<gpu_type>NVIDIA</gpu_type>\n<gpu_device_num>0</gpu_device_num>");
  set_app(R"(progress 1 0; progress 2 0; echo $$ > "$notes/pid"; kill -STOP $$)", one_gpu());
  Process wrapper(command({"-i", "in", "-t", "bank", "-o", "out", "--hang-limit", "2"}));
  const pid_t app = await_pid(bin_ / "pid");
  ASSERT_TRUE(eventually([&] { return process_state(app) == 'T'; }));
  send("<suspend/>");
  std::this_thread::sleep_for(std::chrono::seconds(3));
  send("<resume/>");
  EXPECT_TRUE(wrapper.wait().succeeded());
  EXPECT_EQ(calls().size(), 1U);
}

TEST_F(UnderBoinc, TooLittleMemoryPostponesTheTaskAndStatesTheAmount) {
  set_init_data("<gpu_type>NVIDIA</gpu_type>\n<gpu_device_num>0</gpu_device_num>");
  bin_.write("needs.json", R"({"device_memory_bytes":150000000,"host_memory_bytes":70000000})");
  set_app("exit 7", one_gpu());
  EXPECT_TRUE(finish(command()).status.succeeded());
  EXPECT_THAT(
      work_.read("boinc_temporary_exit"),
      HasSubstr("600\ntoo little memory: the search needs 150 MB free on Card and 70 MB on the host\n"));
  EXPECT_THAT(calls().back(), HasSubstr("--small-batches"));
  EXPECT_FALSE(has_finish_file());
}

TEST_F(UnderBoinc, FallsBackOnTheCpuOnlyIfItCanMeetTheDeadline) {
  set_init_data(
      fmt::format("<gpu_type>NVIDIA</gpu_type>\n<gpu_device_num>0</gpu_device_num>\n"
                  "<computation_deadline>{}</computation_deadline>",
                  std::time(nullptr) + 86'400));
  set_app(R"(case "$*" in *"--backend cpu"*) exit 0;; esac; exit 6)", one_gpu());
  bin_.write("needs.json", R"({"operations":1e18})");
  EXPECT_EQ(finish(command()).status.code, 6);
  EXPECT_THAT(work_.read("stderr.txt"), HasSubstr("Card keeps failing, and the CPU would need about"));
  bin_.write("needs.json", R"({"operations":1e12})");
  EXPECT_TRUE(finish(command()).status.succeeded());
  EXPECT_TRUE(has_finish_file());
}

TEST_F(UnderBoinc, BadInputFailsTheTask) {
  set_app("exit 3");
  EXPECT_EQ(finish(command()).status.code, 3);
  EXPECT_THAT(work_.read("stderr.txt"), HasSubstr("a restart cannot cure"));
  EXPECT_FALSE(has_finish_file());
}

}  // namespace
}  // namespace pulsegrid::test
