#include "common/hash.hpp"
#include "tests/client/daemon_fixture.hpp"

namespace pulsegrid::test {
namespace {

using client::TaskState;
using ::testing::HasSubstr;
using TaskLife = DaemonFixture;

TEST_F(TaskLife, GoesFromSchedulerToAcknowledgedReport) {
  set_wrapper(R"(cp init_data.xml series.binary "$notes"; echo '</result> & ]]>' >&2; finish)");
  const auto report = report_after(project_.work({"a"}));
  EXPECT_TRUE(report.claims_success());
  EXPECT_THAT(report.stderr_out, HasSubstr("</result> & ]]>"));
  EXPECT_EQ(report.files.at(0).md5, md5_hex("samplesorbits"));
  EXPECT_EQ(project_.uploads["a_0"], "samplesorbits");
  EXPECT_THAT(notes_.read("calls"), HasSubstr("-f 60 "));
  EXPECT_THAT(notes_.read("series.binary"), HasSubstr("<soft_link>../../projects/1/"));
  EXPECT_THAT(notes_.read("init_data.xml"), HasSubstr("<result_name>a</result_name>"));
  EXPECT_THAT(notes_.read("init_data.xml"), ::testing::Not(HasSubstr(FakeProject::key)));
  EXPECT_TRUE(holds_no_files());
  EXPECT_THAT(status(), HasSubstr("1 tasks done, 0 failed"));
}

TEST_F(TaskLife, SharedInputsAreFetchedOnce) {
  project_.replies = {project_.work({"a", "b"}), project_.work({"c"})};
  run_until([this] { return project_.uploads.size() == 3; });
  EXPECT_EQ(project_.visits["s.binary"], 1);
}

TEST_F(TaskLife, EachGpuRunsOneTask) {
  set_wrapper(R"(grep gpu_opencl init_data.xml >> "$notes/gpus"
                 while [ $(wc -l < "$notes/gpus") -lt 2 ]; do sleep 0.01; done; finish)");
  project_.replies = {project_.work({"a", "b", "c"}, "opencl_nvidia")};
  restart(two_gpus());
  run_until([this] { return count(TaskState::running) == 2; });
  EXPECT_EQ(count(TaskState::ready), 1);
  run_until_idle();
  EXPECT_EQ(project_.uploads.size(), 3U);
  EXPECT_THAT(notes_.read("gpus"), ::testing::AllOf(HasSubstr(">0<"), HasSubstr(">1<")));
  EXPECT_EQ(project_.reports().at(0).plan_class, "opencl_nvidia");
}

TEST_F(TaskLife, AWrongDownloadFailsTheTask) {
  project_.faults["s.binary"] = {{"sampleZ"}, {"sam"}};
  for (const char* cause : {"its MD5 is", "it has 3 bytes, not 7"}) {
    const auto report = report_after(project_.work({"a"}));
    EXPECT_EQ(std::pair(report.state, report.exit_status), std::pair(1, -186));
    EXPECT_THAT(report.stderr_out, HasSubstr(cause));
  }
  EXPECT_EQ(wrapper_runs(), 0);
  EXPECT_TRUE(holds_no_files());
}

TEST_F(TaskLife, TransfersAreRetriedUntilTheyWork) {
  project_.faults["t.bank"] = {{.problem = "HTTP status 503"}};
  project_.faults["upload"] = {{.problem = "HTTP status 404", .is_permanent = true},
                               {"<html>"},
                               {"<data_server_reply><status>1</status></data_server_reply>"}};
  EXPECT_TRUE(report_after(project_.work({"a"})).claims_success());
  EXPECT_EQ(project_.visits["upload"], 4);
  EXPECT_EQ(wrapper_runs(), 1);
}

TEST_F(TaskLife, ARefusedUploadIsNotCalledASuccess) {
  project_.faults["upload"] = {
      {"<data_server_reply><status>-1</status><message>no</message></data_server_reply>"}};
  EXPECT_EQ(report_after(project_.work({"a"})).state, protocol::task_state::upload_failed);
}

TEST_F(TaskLife, FailuresAreReportedWithTheirCause) {
  const std::map<std::string, int> statuses{{"echo 'app error: bad bank' >&2; exit 3", 3},
                                            {"kill -SEGV $$", 11},
                                            {"echo 0 > boinc_finish_called", -161},
                                            {"finish; head -c 101 /dev/zero > \"$(target result)\"", -131}};
  for (const auto& [script, exit_status] : statuses) {
    set_wrapper(script);
    restart();
    const auto report = report_after(project_.work({"a"}));
    EXPECT_EQ(std::pair(report.state, report.exit_status), std::pair(3, exit_status)) << script;
    if (exit_status == 3) {
      EXPECT_THAT(status(), HasSubstr("exit code 3: app error: bad bank"));
    }
  }
  EXPECT_TRUE(project_.uploads.empty());
  EXPECT_TRUE(holds_no_files());
}

TEST_F(TaskLife, AFailureWhoseCauseIsNotUtf8IsRemembered) {
  set_wrapper(R"(printf 'app error: p\351riph\351rique\n' >&2; exit 3)");
  EXPECT_EQ(report_after(project_.work({"a"})).exit_status, 3);
  restart();
  EXPECT_THAT(status(), HasSubstr("failed: a: the search ended with exit code 3: app error: p"));
}

TEST_F(TaskLife, OnlyTheEndOfALongLogIsReported) {
  set_wrapper("yes | head -c 200000 >&2; echo last >&2; finish");
  const auto text = report_after(project_.work({"a"})).stderr_out;
  EXPECT_LE(text.size(), protocol::max_stderr_bytes);
  EXPECT_THAT(text, HasSubstr("last"));
}

TEST_F(TaskLife, AnInterruptedWrapperRunsAgainInTheSameSlot) {
  set_wrapper(R"(case $run in
                   1) touch checkpoint; kill -KILL $$;;
                   2) printf '600\nno GPU\n' > boinc_temporary_exit;;
                   *) [ -e checkpoint ] && [ ! -e boinc_temporary_exit ] && finish;;
                 esac)");
  const double start_s = now_s_;
  EXPECT_TRUE(report_after(project_.work({"a"})).claims_success());
  EXPECT_EQ(wrapper_runs(), 3);
  EXPECT_GE(now_s_ - start_s, 600);
}

TEST_F(TaskLife, EndlessEarlyExitsFailTheTask) {
  set_wrapper("exit 0");
  restart(two_gpus());  // A GPU task has the higher priority, which a busy machine needs for so many runs.
  EXPECT_EQ(report_after(project_.work({"a"}, "opencl_nvidia")).exit_status, -226);
}

TEST_F(TaskLife, AResultIsKeptUntilAcknowledged) {
  project_.acknowledges = false;
  project_.replies = {project_.work({"a"})};
  run_until([this] { return project_.reports().size() == 3; });
  EXPECT_FALSE(holds_no_files());
  project_.acknowledges = true;
  restart();
  run_until_idle();
  EXPECT_EQ(project_.reports().size(), 4U);
  EXPECT_TRUE(holds_no_files());
}

TEST_F(TaskLife, SurvivesSuddenDeathInEveryState) {
  for (const auto state :
       {TaskState::downloading, TaskState::running, TaskState::uploading, TaskState::reporting}) {
    const std::string name(name_of(state));
    project_.replies = {project_.work({name})};
    project_.faults["upload"] = {{.problem = "cut"}};
    project_.acknowledges = false;
    run_until([&] { return count(state) == 1; });
    std::ofstream(folder_.project_folder(1) / "partial_leftover") << "x";
    project_.acknowledges = true;
    restart();
    run_until_idle();
    EXPECT_EQ(project_.uploads[name + "_0"], "samplesorbits") << name;
    EXPECT_TRUE(project_.reports().back().claims_success()) << name;
    EXPECT_TRUE(holds_no_files()) << name;
  }
}

TEST_F(TaskLife, WorkThatFinishedUnseenIsNotRedone) {
  set_wrapper(R"(finish; echo $$ > "$notes/pid"; exec sleep 600)");
  project_.replies = {project_.work({"a"})};
  run_until([this] { return count(TaskState::running) == 1; });
  await_pid(notes_ / "pid");
  restart();
  run_until_idle();
  EXPECT_TRUE(project_.reports().at(0).claims_success());
  EXPECT_EQ(wrapper_runs(), 1);
}

TEST_F(TaskLife, WindingDownAsksTheWrapperToQuit) {
  set_wrapper("obey");
  project_.replies = {project_.work({"a"})};
  run_until([this] { return count(TaskState::running) == 1; });
  EXPECT_TRUE(eventually([this] { return life_->daemon.wind_down(); }));
  EXPECT_EQ(notes_.read("control"), "<quit/>");
  EXPECT_EQ(count(TaskState::ready), 1);
}

TEST_F(TaskLife, TheServerCanWithdrawTasks) {
  set_wrapper("obey");
  restart({{fake_gpu(0, "NVIDIA", "CUDA")}});  // The idle GPU keeps the client calling.
  project_.faults["scheduler"] = {{protocol::format_scheduler_reply(project_.work({"a", "b"}))},
                                  {.problem = "cut"}};
  project_.replies = {{.aborted = {"a"}, .aborted_if_not_started = {"b"}}};
  run_until([this] { return count(TaskState::running) == 1; });
  now_s_ += 5;
  run_until([this] { return project_.reports().size() == 2; });
  EXPECT_EQ(notes_.read("control"), "<abort/>");
  for (const auto& report : project_.reports()) EXPECT_EQ(report.exit_status, 202);
  EXPECT_EQ(wrapper_runs(), 1);
}

}  // namespace
}  // namespace pulsegrid::test
