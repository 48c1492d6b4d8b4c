#include <csignal>

#include "tests/server/views/survey_fixture.hpp"

namespace pulsegrid {
namespace {

using testing::HasSubstr;

/// Real tasks, computed by our client.
class Replay : public SurveyFixture {
 protected:
  void SetUp() override {
    SurveyFixture::SetUp();
    succeed({"pulsegrid", "simulate", "pulsar.binary", "--bank", "orbits.bank", "--templates", "6"});
    succeed({"pulsegrid", "simulate", "noise.bin4", "--power", "0", "--seed", "2"});
  }

  void compute(std::vector<std::string> submission) {
    submission.insert(submission.begin(),
                      {"pulsegrid-server", "submit", "project", "--bank", "orbits.bank", "--quorum", "1"});
    succeed(submission);
    start_server();
    succeed({"pulsegrid-client", "attach", "http://" + address, "--data-dir", "ann"});
    succeed({"pulsegrid-client", "run", "--exit-when-idle", "--data-dir", "ann"});
  }

  CapturedRun replay(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"pulsegrid", "replay", "--backend", "cpu"});
    return test::run(scratch.path(), arguments);
  }

  static void expect_ending(const CapturedRun& run, ExitCode code, const std::vector<std::string>& phrases) {
    EXPECT_EQ(run.status.code, static_cast<int>(code)) << run.errors;
    for (const auto& phrase : phrases) EXPECT_THAT(run.output + run.errors, HasSubstr(phrase));
  }
};

TEST_F(Replay, ABundleAgreesAndAForgedUploadDoesNot) {
  scratch.write("mains.zap", "59.9 60.1\n");
  compute({"--zap", "mains.zap", "-P", "1.5", "noise.bin4", "pulsar.binary"});
  expect_ending(replay({"project", "wu1_0"}), ExitCode::success,
                {"state is valid", "result0.cand: the accepted result agrees",
                 "result1.cand: the accepted result agrees"});

  change(R"(UPDATE tasks SET state = 'invalid';
            INSERT INTO outputs VALUES (1, 0, 'junk'), (1, 1, '77 1000 0 0 900 320 1' || char(10) || '%DONE%'))");
  expect_ending(replay({"project", "wu1_0"}), ExitCode::failure,
                {"result0.cand: the uploaded result is malformed",
                 "result1.cand: the uploaded result disagrees", "2 of 4 stored results"});
}

TEST_F(Replay, ASliceIsComparedWithItsOwnResult) {
  compute({"--task-minutes", "1e-9", "pulsar.binary"});
  ASSERT_GT(ask("status").at("batches").at(0).at("done"), 1);
  expect_ending(replay({"project", "wu2_0", "--supervised"}), ExitCode::success,
                {"the accepted result agrees"});
}

TEST_F(Replay, AFailedTaskRunsFromAFolderWithoutTheProject) {
  compute({"pulsar.binary"});
  change(R"(UPDATE tasks SET state = 'failed', problem = 'it ended with exit status 6';
            INSERT INTO failures VALUES (1, 1, unixepoch(), 'the card fell out' || char(27)))");
  succeed({"pulsegrid-server", "export", "project", "wu1_0", "task"});
  expect_ending(test::run(scratch.path(), {"pulsegrid-server", "export", "project", "wu1_0", "task"}),
                ExitCode::cannot_write, {"not empty"});
  expect_ending(replay({"project", "wu9_0"}), ExitCode::bad_input, {"there is no task wu9_0"});
  expect_ending(replay({"project"}), ExitCode::usage, {"name one of its tasks"});
  server.reset();
  std::filesystem::remove_all(scratch / "project");

  expect_ending(replay({"task"}), ExitCode::success,
                {"failed: it ended with exit status 6", "the card fell out?", "the accepted result agrees"});
  std::filesystem::remove_all(scratch / "task/accepted");
  expect_ending(replay({"task"}), ExitCode::success, {"No result is stored"});

  auto record = nlohmann::json::parse(scratch.read("task/task.json"));
  record["command_line"] = "-i series0.binary -t templates.bank -o " + scratch / "escaped";
  scratch.write("task/task.json", record.dump());
  expect_ending(replay({"task"}), ExitCode::bad_input, {"outside it"});
  EXPECT_FALSE(std::filesystem::exists(scratch / "escaped"));
}

TEST_F(Replay, CtrlCLeavesNoScratchFolder) {
  compute({"pulsar.binary"});
  succeed({"pulsegrid-server", "export", "project", "wu1_0", "task"});
  std::string long_bank;
  for (int i = 0; i < 500'000; ++i) long_bank += "1000 0.01 0\n";
  scratch.write("task/templates.bank", long_bank);

  const test::ScratchFolder temporary;
  Process replaying(
      {.arguments = {test::program("pulsegrid"), "replay", "--backend", "cpu", scratch / "task"},
       .environment = {{"TMPDIR", temporary.path()}}});
  ASSERT_TRUE(test::eventually([&] { return !std::filesystem::is_empty(temporary.path()); }));
  replaying.send_signal(SIGINT);
  EXPECT_EQ(replaying.wait().code, static_cast<int>(ExitCode::interrupted));
  EXPECT_TRUE(std::filesystem::is_empty(temporary.path()));
}

}  // namespace
}  // namespace pulsegrid
