#include <csignal>

#include "tests/wrapper/wrapper_fixture.hpp"

namespace pulsegrid::test {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;
using Standalone = WrapperFixture;

TEST_F(Standalone, KeepsTheAppsStreamsAndLeavesNoLitter) {
  set_app(R"(while [ "$1" != -c ]; do shift; done; echo saved > "$2"; echo hello >&2; echo result > out)",
          one_gpu());
  const auto run = finish(command());
  EXPECT_TRUE(run.status.succeeded()) << run.errors;
  EXPECT_EQ(run.errors, "hello\n");
  ASSERT_EQ(calls().size(), 1U);
  EXPECT_THAT(calls()[0], HasSubstr("-i in -o out -t bank -c " + temporary_.path().string()));
  EXPECT_THAT(calls()[0], HasSubstr("--backend opencl --threads 0"));
  std::filesystem::remove(work_ / "out");
  EXPECT_TRUE(std::filesystem::is_empty(work_.path()));
  EXPECT_TRUE(std::filesystem::is_empty(temporary_.path()));
}

TEST_F(Standalone, UsesTheCheckpointThatTheUserNames) {
  set_app("exit 0");
  EXPECT_TRUE(finish(command({"-i", "a b", "-t", "bank", "-o", "out", "-c", "mine"})).status.succeeded());
  EXPECT_THAT(calls().at(0), HasSubstr("-i a b -o out -t bank -c mine "));
}

TEST_F(Standalone, ResolvesSoftLinksWithoutAClient) {
  work_.write("in", "<soft_link>../series.bin4</soft_link>\n");
  set_app("exit 0");
  EXPECT_TRUE(finish(command()).status.succeeded());
  EXPECT_THAT(calls().at(0), HasSubstr("-i ../series.bin4 -o out "));
}

TEST_F(Standalone, IncompleteFlagsNeverReachTheApp) {
  set_app("exit 0");
  const auto run = finish(command({"-i", "in", "-o", "out"}));
  EXPECT_EQ(run.status.code, 2);
  EXPECT_THAT(run.errors, HasSubstr("no template bank"));
  EXPECT_TRUE(calls().empty());
}

TEST_F(Standalone, NamesAMissingApp) {
  const auto run = finish(command());
  EXPECT_EQ(run.status.code, 1);
  EXPECT_THAT(run.errors, HasSubstr("pulsegrid-app: cannot start: No such file"));
}

TEST_F(Standalone, RestartsACrashedAppWithTheSameFlags) {
  set_app("case $run in 1) kill -SEGV $$;; 2) kill -KILL $$;; 3) exit 6;; esac");
  const auto run = finish(command());
  EXPECT_TRUE(run.status.succeeded()) << run.errors;
  EXPECT_THAT(run.errors, HasSubstr("signal 11"));
  ASSERT_EQ(calls().size(), 4U);
  EXPECT_THAT(calls(), Each(calls()[0]));
}

TEST_F(Standalone, GivesUpWhenRestartsSaveNothingNew) {
  set_app("progress $((10 + run)) 10; exit 6");
  const auto run = finish(command());
  EXPECT_EQ(run.status.code, 6);
  EXPECT_THAT(run.errors, HasSubstr("giving up after 5 restarts"));
  EXPECT_EQ(calls().size(), 6U);
}

TEST_F(Standalone, ClimbsTheLadderOnAGpu) {
  set_app("exit 6", one_gpu());
  EXPECT_EQ(finish(command()).status.code, 6);
  const auto plainly = AllOf(HasSubstr("--backend opencl"), Not(HasSubstr("--small-batches")));
  EXPECT_THAT(calls(),
              ElementsAre(plainly, plainly, HasSubstr("--small-batches"), HasSubstr("--backend clfft"),
                          HasSubstr("--backend cpu"), HasSubstr("--backend cpu")));
}

TEST_F(Standalone, RemembersTheRungThatWorked) {
  set_app("[ $run -gt 3 ] || exit 6", one_gpu());
  for (int task = 0; task < 2; ++task) EXPECT_TRUE(finish(command()).status.succeeded());
  ASSERT_EQ(calls().size(), 5U);
  EXPECT_THAT(calls()[4], HasSubstr("--backend clfft"));
}

TEST_F(Standalone, BeingKilledIsNotHeldAgainstTheGpu) {
  set_app("[ $run -gt 2 ] || kill -KILL $$", one_gpu());
  for (int task = 0; task < 2; ++task) EXPECT_TRUE(finish(command()).status.succeeded());
  EXPECT_THAT(calls().at(3), AllOf(HasSubstr("--backend opencl"), Not(HasSubstr("--small-batches"))));
}

TEST_F(Standalone, KillsAHungAppThatIgnoresSignals) {
  set_app(R"(trap '' 34; progress 1 0; progress 2 0; [ $run = 1 ] && exec sleep 600; exit 0)", one_gpu());
  const auto run = finish(command({"-i", "in", "-t", "bank", "-o", "out", "--hang-limit", "0.5"}));
  EXPECT_TRUE(run.status.succeeded());
  EXPECT_THAT(run.errors, HasSubstr("made no progress for"));
}

TEST_F(Standalone, InterruptEndsAProbe) {
  set_app("exit 0", R"(echo $$ > "$notes/pid"; exec sleep 600)");
  Process wrapper(command({"-i", "in", "-t", "bank", "-o", "out", "--probe-deadline", "1000"}));
  const pid_t probe = await_pid(bin_ / "pid");
  wrapper.send_signal(SIGTERM);
  EXPECT_EQ(wrapper.wait().code, 8);
  EXPECT_EQ(process_state(probe), 'Z');
}

TEST_F(Standalone, SavedProgressResetsTheCount) {
  set_app("echo garbage >&3; progress $run $run; [ $run = 9 ] || kill -KILL $$");
  EXPECT_TRUE(finish(command()).status.succeeded());
  EXPECT_EQ(calls().size(), 9U);
}

TEST_F(Standalone, NeverRetriesWhatWouldFailAgain) {
  set_app("exit $((run + 1))");
  for (const int code : {2, 3, 4, 5}) EXPECT_EQ(finish(command()).status.code, code);
  EXPECT_EQ(calls().size(), 4U);
}

TEST_F(Standalone, InterruptLetsTheAppCheckpoint) {
  set_app(endless);
  Process wrapper(command());
  await_pid(bin_ / "pid");
  wrapper.send_signal(SIGINT);
  EXPECT_EQ(wrapper.wait().code, 8);
  EXPECT_TRUE(std::filesystem::exists(bin_ / "checkpointed"));
  EXPECT_EQ(calls().size(), 1U);
  EXPECT_TRUE(std::filesystem::is_empty(temporary_.path()));
}

TEST_F(Standalone, TheAppDiesWithAKilledWrapper) {
  set_app(endless);
  Process wrapper(command());
  const pid_t app = await_pid(bin_ / "pid");
  wrapper.send_signal(SIGKILL);
  EXPECT_TRUE(eventually([&] { return process_state(app) == 'Z'; }));
}

TEST_F(Standalone, TheAppStopsAndContinuesWithTheWrapper) {
  set_app(R"(echo $$ > "$notes/pid"; exec sleep 600)");
  const Process wrapper(command());
  const pid_t app = await_pid(bin_ / "pid");
  wrapper.send_signal(SIGTSTP);
  EXPECT_TRUE(eventually([&] { return process_state(app) == 'T' && process_state(wrapper.pid()) == 'T'; }));
  wrapper.send_signal(SIGCONT);
  EXPECT_TRUE(eventually([&] { return process_state(app) == 'S'; }));
}

}  // namespace
}  // namespace pulsegrid::test
