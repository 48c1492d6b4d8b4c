#include "client/machine/background_command.hpp"
#include "tests/client/daemon_fixture.hpp"
#include "tests/support/no_writes.hpp"

namespace pulsegrid::test {
namespace {

using client::TaskState;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Recovery = DaemonFixture;

TEST_F(Recovery, ADownloadResumesEvenAfterARestart) {
  project_.faults["s.binary"] = {{.body = "sam", .problem = "cut"}};
  project_.replies = {project_.work({"a"})};
  idle_for("download_failed");
  restart();
  run_until_idle();
  EXPECT_THAT(life_->transport.first_bytes, ElementsAre(3, 0));
  EXPECT_EQ(project_.uploads["a_0"], "samplesorbits");
}

TEST_F(Recovery, ADamagedBeginningIsFetchedAgain) {
  project_.faults["s.binary"] = {{.body = "XXX", .problem = "cut"}};
  EXPECT_TRUE(report_after(project_.work({"a"})).claims_success());
  EXPECT_THAT(life_->transport.first_bytes, ElementsAre(0, 3, 0, 0));
}

TEST_F(Recovery, AnUploadResumesWhereTheServerSays) {
  project_.files["s.binary"].resize(9000, 'x');
  project_.uploads["a_0"] = "samplesxxx";
  auto work = project_.work({"a"});
  work.files.back().max_bytes = 10'000;
  EXPECT_TRUE(report_after(work).claims_success());
  EXPECT_THAT(project_.upload_offsets, ElementsAre(10));
  EXPECT_EQ(project_.uploads["a_0"].size(), 9006U);
}

TEST_F(Recovery, AResultOrAnInputLostWithThePowerIsMadeAgain) {
  project_.faults["upload"] = {{.problem = "cut"}};
  project_.replies = {project_.work({"a"})};
  run_until([this] { return project_.visits["upload"] == 1; });
  const auto task = life_->store.tasks().begin()->second;
  life_.reset();
  write_file_atomically(folder_.output(task, task.outputs[0]), std::string(13, '\0'));
  std::filesystem::remove(folder_.input(task, task.inputs[0]));
  run_until_idle();
  EXPECT_EQ(project_.uploads["a_0"], "samplesorbits");
  EXPECT_EQ(wrapper_runs(), 2);
}

TEST_F(Recovery, StateThatCannotBeWrittenWaitsInMemory) {
  set_wrapper("await go; finish");
  project_.replies = {project_.work({"a", "b"})};
  run_until_running(1);
  notes_.write("go", "");
  nlohmann::json reason;
  {
    const NoWrites full_disk;
    reason = idle_for("cannot_write");
    run_for(60);
  }
  EXPECT_THAT(reason.at("text"), HasSubstr("client.db: cannot write"));
  EXPECT_TRUE(project_.reports().empty());
  run_until_idle();
  EXPECT_THAT(status(), HasSubstr("2 tasks done, 0 failed"));
  EXPECT_EQ(wrapper_runs(), 2);
}

TEST_F(Recovery, AnAppThatCannotWriteIsRunAgainLater) {
  set_wrapper("[ $run = 1 ] && exit 4; finish");
  EXPECT_TRUE(report_after(project_.work({"a"})).claims_success());
  EXPECT_EQ(wrapper_runs(), 2);
}

TEST_F(Recovery, TasksWaitForTheirGpuAndALateDriverNeedsNoRestart) {
  project_.replies = {project_.work({"a"}, "opencl_nvidia")};
  run_until([this] { return count(TaskState::ready) == 1; });
  EXPECT_THAT(status(), HasSubstr("tasks kept for a GPU that is gone: 1"));
  set_devices(two_gpus());
  run_until([this] { return !project_.reports().empty(); });
  EXPECT_TRUE(project_.reports().at(0).claims_success());
}

TEST_F(Recovery, ATaskCheckpointsAndIsKeptWhenItsGpuVanishes) {
  set_wrapper("obey");
  project_.replies = {project_.work({"a"}, "opencl_nvidia")};
  restart(two_gpus());
  run_until_running(1);
  set_devices({});
  now_s_ += 1000;
  run_until_running(0);
  EXPECT_EQ(note("control"), "<quit/>");
  EXPECT_EQ(count(TaskState::ready), 1);
}

TEST_F(Recovery, AProbeThatFailsLeavesTheCpu) {
  restart();
  notes_.write("devices", "Segmentation fault");
  EXPECT_TRUE(report_after(project_.work({"a"})).claims_success());
  EXPECT_THAT(status(), HasSubstr("GPU: the probe failed"));
}

TEST_F(Recovery, AnOverdueCommandIsKilledAndNotWaitedFor) {
  client::BackgroundCommand command({"/bin/sleep", "1000"}, 10);
  EXPECT_FALSE(command.poll(10).has_value());
  EXPECT_FALSE(command.is_overdue());
  EXPECT_FALSE(command.poll(11).has_value());
  EXPECT_TRUE(command.is_overdue());
  const auto poll_to_end = [&] { EXPECT_TRUE(eventually([&] { return command.poll(11).has_value(); })); };
  EXPECT_EQ(error_message(ExitCode::failure, poll_to_end), "/bin/sleep gave no answer in time");
}

TEST_F(Recovery, TheEarliestDeadlineGoesFirstAndALateTaskIsGivenBack) {
  set_wrapper("await go; finish");
  project_.replies = {project_.work({"late", "first"})};
  project_.replies[0].tasks[0].deadline_unix_s = 1'800'001'200;
  project_.replies[0].tasks[1].deadline_unix_s = 1'800'001'100;
  run_until_running(1);
  now_s_ += 500;
  run_until([this] { return project_.reports().size() == 1; });
  notes_.write("go", "");
  run_until([this] { return project_.reports().size() == 2; });
  EXPECT_EQ(std::pair(project_.reports()[0].name, project_.reports()[0].exit_status),
            std::pair(std::string("late"), 200));
  EXPECT_TRUE(project_.reports()[1].claims_success());
}

TEST_F(Recovery, AClockThatJumpsEitherWayChangesNoWaitAndLosesNoTask) {
  for (const double jump_s :
       {-1e9, 1e10, 0.0}) {  // The last round starts with the clock past every deadline.
    project_.requests.clear();
    project_.replies = {project_.work({"a", "b"})};
    project_.replies[0].request_delay_s = 100;
    run_until_running(1);
    const double called_s = now_s_;
    boot_unix_s_ += jump_s;
    run_until([this] { return project_.reports().size() == 2; });
    EXPECT_NEAR(now_s_, called_s + 100, 1) << jump_s;
    for (const auto& report : project_.reports()) EXPECT_TRUE(report.claims_success()) << jump_s;
  }
}

}  // namespace
}  // namespace pulsegrid::test
