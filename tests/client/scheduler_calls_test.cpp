#include "tests/client/daemon_fixture.hpp"

namespace pulsegrid::test {
namespace {

using ::testing::HasSubstr;
using SchedulerCall = DaemonFixture;

TEST_F(SchedulerCall, DescribesTheProbeAndAsksForEachIdleGpu) {
  DeviceList probe{
      {fake_gpu(0, "NVIDIA", "CUDA"), fake_gpu(1, "NVIDIA", "CUDA"), {.index = 2, .name = "pthread"}}};
  probe.devices[0].global_memory_bytes = std::uint64_t{80} << 30;
  probe.devices[1].global_memory_bytes = std::uint64_t{6} << 30;
  restart(probe);
  run_until_idle();
  const auto& request = project_.requests.at(0);
  EXPECT_EQ(request.platform, "anonymous");
  EXPECT_EQ(request.authenticator, FakeProject::key);
  EXPECT_EQ(request.host.opencl_cpus.at(0).device.name, "pthread");
  EXPECT_GT(request.host.disk_free_bytes, 0U);
  EXPECT_EQ(request.cpu_demand.idle_instances, 0);
  const auto& gpus = request.coprocs.at(0);
  EXPECT_EQ(std::tuple(gpus.type, gpus.count, gpus.demand.idle_instances), std::tuple("NVIDIA", 2, 2));
  EXPECT_EQ(gpus.available_memory_bytes, std::uint64_t{6} << 30);
  EXPECT_EQ(request.app_versions.at(1).plan_class, "opencl_nvidia");
}

TEST_F(SchedulerCall, KeepsItsIdentityAcrossRestarts) {
  for (int life = 0; life < 3; ++life) {
    restart();
    run_until_idle();
  }
  const auto& requests = project_.requests;
  ASSERT_EQ(requests.size(), 3U);
  EXPECT_EQ(requests[0].cpu_demand.idle_instances, 1);
  EXPECT_EQ(std::pair(requests[1].host_id, requests[1].sequence_number), std::pair(7L, 0L));
  EXPECT_EQ(std::pair(requests[2].host_id, requests[2].sequence_number), std::pair(7L, 1L));
  EXPECT_EQ(requests[2].host.cpid, requests[0].host.cpid);
}

TEST_F(SchedulerCall, ShowsTheReasonForNoWorkAsPlainTextAndHonoursTheDelay) {
  project_.replies = {{.request_delay_s = 500,
                       .messages = {{std::string("needs 8 GB \xC2\x9B") + "2J of " + FakeProject::key}}}};
  run_until_idle();
  EXPECT_THAT(status(), HasSubstr("the server says: needs 8 GB ??2J of ********************************\n"));
  EXPECT_THAT(status(), HasSubstr("in 500 s"));
  const double start_unix_s = now_unix_s_;
  run_until([this] { return project_.requests.size() == 2; });
  EXPECT_GE(now_unix_s_ - start_unix_s, 500);
}

TEST_F(SchedulerCall, GivesUpIdlingOnAFailingScheduler) {
  project_.faults["scheduler"] = {
      {.problem = "refused"}, {"<html>"}, {""}, {"<scheduler_reply><project_is_down/></scheduler_reply>"}};
  run_until_idle();
  EXPECT_EQ(project_.visits["scheduler"], 4);
  EXPECT_THAT(error_message(ExitCode::failure, [this] { life_->daemon.require_contact(); }),
              HasSubstr("the project is down"));
}

TEST_F(SchedulerCall, ARefusedTaskIsReportedAndNothingIsFetched) {
  auto work = project_.work({"a"});
  work.work_units[0].command_line += " -l /etc/passwd";
  EXPECT_THAT(report_after(work).stderr_out, HasSubstr("refused: its command line names \"/etc/passwd\""));
  EXPECT_EQ(project_.visits["s.binary"], 0);
}

TEST_F(SchedulerCall, RepeatedOffersAndEarlyAcknowledgementsChangeNothing) {
  auto work = project_.work({"a", "a"});
  work.acknowledged = {"a"};
  EXPECT_TRUE(report_after(work).claims_success());
  EXPECT_EQ(wrapper_runs(), 1);
}

TEST_F(SchedulerCall, AnAppThatTheServerOffersIsNeverFetched) {
  auto work = project_.work({"a"});
  work.files.push_back({.name = "app", .urls = {project_.url + "app"}, .executable = true});
  work.app_versions.push_back(
      {.app_name = "pulsegrid", .files = {{.file_name = "app", .main_program = true}}});
  EXPECT_TRUE(report_after(work).claims_success());
  EXPECT_EQ(project_.visits["app"], 0);
}

TEST(Backoff, DoublesWithJitterUpToItsCap) {
  client::Backoff backoff;
  for (int failure = 0; failure < 2000; ++failure) {
    backoff.fail(0);
    const double most_s = failure < 10 ? 2 << failure : 1800;
    ASSERT_THAT(backoff.until_unix_s, ::testing::AllOf(::testing::Ge(most_s / 2), ::testing::Le(most_s)));
  }
}

}  // namespace
}  // namespace pulsegrid::test
