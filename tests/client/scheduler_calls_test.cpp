#include "tests/client/daemon_fixture.hpp"

namespace pulsegrid::test {
namespace {

using ::testing::HasSubstr;
using SchedulerCall = DaemonFixture;

TEST_F(SchedulerCall, DescribesTheProbeAndAsksForTwoTasksForEachGpu) {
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
  EXPECT_EQ(std::tuple(gpus.type, gpus.count, gpus.demand.idle_instances), std::tuple("NVIDIA", 2, 4));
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
  EXPECT_EQ(requests[0].cpu_demand.idle_instances, 2);
  EXPECT_EQ(std::pair(requests[1].host_id, requests[1].sequence_number), std::pair(7L, 0L));
  EXPECT_EQ(std::pair(requests[2].host_id, requests[2].sequence_number), std::pair(7L, 1L));
  EXPECT_EQ(requests[2].host.cpid, requests[0].host.cpid);
}

TEST_F(SchedulerCall, ShowsTheReasonForNoWorkAsPlainTextAndHonoursTheDelay) {
  project_.replies = {{.request_delay_s = 500,
                       .messages = {{std::string("needs 8 GB \xC2\x9B") + "2J of " + FakeProject::key}}}};
  run_until_idle();
  EXPECT_THAT(
      status(),
      HasSubstr("the server says: needs 8 GB ??2J of ********************************; next try in 8 min\n"));
  const double start_s = now_s_;
  restart();
  ask("resume");
  run_until([this] { return project_.requests.size() == 2; });
  EXPECT_GE(now_s_ - start_s, 500);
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

TEST_F(SchedulerCall, CallsAgainWhenTheServerAsks) {
  project_.replies = {{.next_request_delay_s = 300}};
  run_until_idle();
  set_settings("[cpu]\npercent = 0");
  run_until([this] { return project_.requests.size() == 2; });
  EXPECT_NEAR(now_s_, 1300, 3);
  EXPECT_EQ(project_.requests[1].cpu_demand.work_s, 0);
}

TEST_F(SchedulerCall, TheNextTaskIsFetchedWhileOneRunsAndNoMore) {
  set_wrapper("obey");
  project_.is_endless = true;
  run_until(
      [this] { return count(client::TaskState::running) == 1 && count(client::TaskState::ready) == 1; });
  life_->daemon.step();
  EXPECT_FALSE(life_->transport.deliver(project_, other_project_));
  EXPECT_EQ(project_.requests.size(), 2U);
}

TEST_F(SchedulerCall, AMeasuredSpeedIsReportedAndSizesTheBuffer) {
  set_wrapper("await go; finish");
  set_settings("buffer_minutes = 1");
  project_.replies = {project_.work({"a"})};
  run_until_running(1);
  now_s_ += 4;
  notes_.write("go", "");
  run_until([this] { return !project_.reports().empty() && life_->daemon.is_idle(); });
  EXPECT_LT(project_.requests.front().cpu_demand.work_s, 1);
  restart();
  run_until_idle();
  EXPECT_DOUBLE_EQ(project_.requests.back().app_versions.at(0).flops, 1e12 / 4);
  EXPECT_DOUBLE_EQ(project_.requests.back().cpu_demand.work_s, 60);
}

TEST_F(SchedulerCall, ProjectsGetTheirShares) {
  other_project_.url = "http://other.invalid/";
  join(other_project_, 300);
  project_.is_endless = other_project_.is_endless = true;
  set_wrapper("await go$run; finish");
  for (int run = 1; run <= 20; ++run) {
    run_until([&] { return wrapper_runs() == run && count(client::TaskState::ready) == 1; });
    now_s_ += 5;
    notes_.write("go" + std::to_string(run), "");
  }
  run_until([this] { return project_.uploads.size() + other_project_.uploads.size() == 20; });
  EXPECT_NEAR(static_cast<double>(other_project_.uploads.size()), 15, 1);
}

TEST_F(SchedulerCall, LeavingHandsInFinishedWorkAndGivesBackTheRest) {
  set_wrapper("[ $run = 1 ] || obey; finish");
  project_.replies = {project_.work({"a", "b", "c"})};
  project_.faults["upload"] = {{.problem = "cut"}};
  run_until([this] { return wrapper_runs() == 2; });
  life_->daemon.answer({{"command", "detach"}, {"url", project_.url}, {"force", false}});
  EXPECT_THAT(idle_for("leaving").at("text"), HasSubstr("you are leaving"));
  idle_for("no_project");
  std::map<std::string, int> statuses;
  for (const auto& report : project_.reports()) statuses[report.name] = report.exit_status;
  EXPECT_EQ(statuses, (std::map<std::string, int>{{"a", 0}, {"b", 203}, {"c", 203}}));
  EXPECT_FALSE(std::filesystem::exists(folder_.key_file(1)));
}

TEST_F(SchedulerCall, AReplacedKeyIsKeptUntilTheProjectIsLeft) {
  for (const char* key : {"mistyped", "wrong", "wrong"}) {
    client::attach(folder_, {.url = project_.url, .key_file = notes_.write("key", key)},
                   [&](const client::HttpRequest& request) { return project_.answer(request.url, ""); });
  }
  EXPECT_EQ(read_file(folder_.key_file(1), 100), "wrong\n");
  EXPECT_EQ(read_file(folder_.replaced_keys_file(1), 100), std::string(FakeProject::key) + "\nmistyped\n");
  restart();
  life_->daemon.answer({{"command", "detach"}, {"url", project_.url}, {"force", true}});
  EXPECT_TRUE(std::filesystem::is_empty(folder_.root() / "keys"));
}

TEST_F(SchedulerCall, LeavingByForceEndsARunningTaskAndIgnoresALateReply) {
  set_wrapper("obey");
  project_.replies = {project_.work({"a"})};
  run_until_running(1);
  now_s_ += 5;
  life_->daemon.step();
  life_->daemon.answer({{"command", "detach"}, {"url", project_.url}, {"force", true}});
  project_.replies = {project_.work({"b"})};
  EXPECT_TRUE(life_->transport.deliver(project_, other_project_));
  idle_for("no_project");
  EXPECT_TRUE(life_->store.tasks().empty());
  EXPECT_TRUE(std::filesystem::is_empty(folder_.slots()));
}

class RealServersReply : public DaemonFixture {
 protected:
  void SetUp() override { SKIP_WITHOUT_SHARED_FOLDER(); }
  static std::string capture(const std::string& name) {
    return read_file(shared_folder() / "boinc/captures" / name, 1 << 20);
  }
};

TEST_F(RealServersReply, ItsReasonForNoWorkIsShown) {
  project_.faults["scheduler"] = {{capture("53_real_server_no_disk_reply.xml")}};
  EXPECT_THAT(idle_for("no_work").at("text"), HasSubstr("needs 95.37MB more disk space"));
  EXPECT_EQ(ask("status").at("projects").at(0).at("host_id"), 4);
}

TEST_F(RealServersReply, ItsTasksForAnotherAppAreGivenBack) {
  project_.faults["scheduler"] = {{capture("52_real_server_gpu_reply.xml")}};
  run_until([this] { return project_.reports().size() == 4; });
  for (const auto& report : project_.reports())
    EXPECT_THAT(report.stderr_out, HasSubstr("for the app \"search\""));
}

TEST_F(RealServersReply, ItsTaskForOurAppIsRunUploadedAndAcknowledged) {
  auto reply = protocol::parse_scheduler_reply(capture("50_real_server_minimal_reply.xml"));
  const auto ours = project_.work({});
  const auto acknowledgement = capture("51_real_server_report_reply.xml");
  const auto name = protocol::parse_scheduler_reply(acknowledgement).acknowledged.at(0);
  reply.tasks.resize(1);
  reply.tasks[0].name = name;
  reply.tasks[0].work_unit_name = "unit";
  reply.tasks[0].outputs.at(0).open_name = "result";
  reply.work_units = ours.work_units;
  for (auto& file : reply.files) file.upload_urls = {project_.url + "upload"};
  reply.files.insert(reply.files.end(), ours.files.begin(), ours.files.end());
  project_.acknowledges = false;
  project_.replies = {reply};
  project_.faults["upload"] = {{capture("54_real_server_upload_reply.xml")}};
  run_until([this] { return count(client::TaskState::reporting) == 1; });
  project_.faults["scheduler"] = {{acknowledgement}};
  run_until_idle();
  EXPECT_THAT(status(), HasSubstr("1 tasks done, 0 failed"));
}

TEST(Backoff, DoublesWithJitterUpToItsCap) {
  client::Backoff backoff;
  for (int failure = 0; failure < 2000; ++failure) {
    backoff.fail(0);
    const double most_s = failure < 10 ? 2 << failure : 1800;
    ASSERT_THAT(backoff.until_s, ::testing::AllOf(::testing::Ge(most_s / 2), ::testing::Le(most_s)));
  }
}

}  // namespace
}  // namespace pulsegrid::test
