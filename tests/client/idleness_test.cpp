#include "tests/client/daemon_fixture.hpp"

namespace pulsegrid::test {
namespace {

using ::testing::HasSubstr;
using Idleness = DaemonFixture;

TEST_F(Idleness, FromTheProbeToTheFirstTask) {
  project_.replies = {project_.work({"a"})};
  restart({.problem = "no loader\x1b[2J"});
  EXPECT_EQ(ask("status").at("missing_gpu").at("code"), "probing");
  idle_for("asking");
  EXPECT_THAT(status(), HasSubstr("GPU: no loader?[2J; next try in 15 min"));
  EXPECT_EQ(idle_for("downloading").at("text"), "a is being downloaded");
}

TEST_F(Idleness, TheServerHasNoWork) {
  const auto reason = idle_for("no_work");
  EXPECT_EQ(reason.at("text"), "Fake: got no work; the server says: nothing is queued");
  EXPECT_EQ(reason.at("source"), "server");
  EXPECT_GT(reason.at("next_try_in_s"), 0);
}

TEST_F(Idleness, TheServerCannotBeReached) {
  project_.faults["scheduler"] = {{.problem = "HTTP status 503"}};
  EXPECT_THAT(idle_for("call_failed").at("text"), HasSubstr("HTTP status 503"));
}

TEST_F(Idleness, TheServerAskedForADelay) {
  project_.replies = {project_.work({"a"})};
  project_.replies[0].request_delay_s = 90;
  EXPECT_EQ(idle_for("server_delay").at("next_try_in_s"), 90);
}

TEST_F(Idleness, ADownloadFailed) {
  project_.replies = {project_.work({"a"})};
  project_.faults["t.bank"] = {{.problem = "HTTP status 503"}};
  EXPECT_EQ(idle_for("download_failed").at("text"), "a waits: cannot download t.bank: HTTP status 503");
}

TEST_F(Idleness, TheWrapperPostponedTheTask) {
  set_wrapper("printf '600\\nneeds 8 GiB\\n' > boinc_temporary_exit");
  project_.replies = {project_.work({"a"})};
  const auto reason = idle_for("postponed");
  EXPECT_EQ(reason.at("text"), "a waits: needs 8 GiB");
  EXPECT_EQ(reason.at("next_try_in_s"), 600);
}

TEST_F(Idleness, ATaskFailed) {
  set_wrapper("exit 3");
  project_.replies = {project_.work({"a", "b"})};
  EXPECT_EQ(idle_for("task_failed").at("source"), "client");
}

TEST_F(Idleness, ResultsPileUp) {
  project_.is_endless = true;
  project_.faults["upload"].assign(1000, {.problem = "cut"});
  EXPECT_EQ(idle_for("uploads_waiting").at("needed"), "under 16");
  EXPECT_LE(wrapper_runs(), 18);
}

TEST_F(Idleness, TheCpuJoinsTheGpusOnlyIfAsked) {
  restart(two_gpus());
  idle_for("gpu_preferred");
  set_settings("cpu.beside_gpu = true");
  run_until([this] { return !project_.requests.empty() && project_.requests.back().cpu_demand.work_s > 0; });
}

TEST_F(Idleness, ACardThatFailedItsSelfTestIsNamedAndGetsNoWork) {
  auto gpus = two_gpus();
  gpus.devices[0].problem = "it returns zeros";
  restart(gpus);
  idle_for("no_work", "NVIDIA-1");
  EXPECT_THAT(status(), HasSubstr("GPU: Card is not used: it returns zeros"));
  EXPECT_EQ(project_.requests.at(0).coprocs.at(0).count, 1);
}

TEST_F(Idleness, AFailingDeviceIsRestedLongerEachTime) {
  set_wrapper("echo 'app error: lost the card' >&2; exit 6");
  project_.is_endless = true;
  const auto reason = idle_for("resting");
  EXPECT_THAT(reason.at("text"), HasSubstr("lost the card"));
  EXPECT_EQ(reason.at("next_try_in_s"), 600);
  run_for(590);
  EXPECT_EQ(wrapper_runs(), 3);
  EXPECT_EQ(project_.requests.back().cpu_demand.work_s, 0);
  run_until([this] { return wrapper_runs() == 4; });
  EXPECT_EQ(idle_for("resting").at("next_try_in_s"), 1200);

  set_wrapper("finish");
  const double asked_s = now_s_;
  ask("resume");
  run_until([this] { return !project_.uploads.empty(); });
  EXPECT_LT(now_s_, asked_s + 10);
}

TEST_F(Idleness, ARunningTaskShowsItsRateAndTimeLeft) {
  project_.files["t.bank"] = "# period, radius, phase\n1 2 3\n\n 4 5 6\n7 8 9\n1 2 4\n";
  set_wrapper("progress 0.25; await go; progress 0.75; obey");
  project_.replies = {project_.work({"a"})};
  const auto has_reached = [this](double fraction) {
    return count(client::TaskState::running) == 1 && device("CPU").at("task").at("fraction_done") == fraction;
  };
  run_until([&] { return has_reached(0.25); });
  now_s_ += 2;
  notes_.write("go", "");
  run_until([&] { return has_reached(0.75); });
  EXPECT_THAT(status(), HasSubstr("running a: 75.0%, 1 templates/s, 1 s left"));
}

TEST_F(Idleness, TheBestCandidateIsRemembered) {
  set_wrapper(R"sh(finish; cp "$notes/result$run" "$(target result)")sh");
  int run = 0;
  for (const double score : {20, 70, 30}) {
    const ResultRow row{
        .frequency_hz = score + 100, .period_s = 600, .sigma = score, .score = score, .harmonics = 1};
    notes_.write("result" + std::to_string(++run), format_result({.rows = {row}}));
  }
  project_.replies = {project_.work({"a", "b", "c"})};
  for (auto& file : project_.replies[0].files) file.max_bytes = 1000;
  run_until([this] { return project_.reports().size() == 3; });
  restart();
  EXPECT_THAT(status(), HasSubstr("best candidate: 170.0000 Hz, score 70.0, in b"));
}

}  // namespace
}  // namespace pulsegrid::test
