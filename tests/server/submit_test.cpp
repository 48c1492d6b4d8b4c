#include "server-stub/submission/workspace.hpp"
#include "tests/server/project_fixture.hpp"

namespace pulsegrid::server {
namespace {

using Submit = ProjectTest;

TEST_F(Submit, BundlesAndSlicesReachTheTargetLength) {
  submit(project, search_of(7, "short"), {.task_size = {.minutes = 0.5, .host_gflops = 1}}, now);
  EXPECT_EQ(ask("SELECT series_count FROM work_units"), "3, 3, 1");
  submit(project, search_of(1, "long"), {.task_size = {.minutes = 3.0 / 60, .host_gflops = 1}}, now);
  EXPECT_EQ(ask("SELECT operations / 1e9 FROM work_units WHERE id > 3"), "3.0, 3.0, 4.0");
  submit(project, search_of(20, "tiny"), {}, now);
  EXPECT_EQ(ask("SELECT series_count FROM work_units WHERE id > 6"), "16, 4");
}

TEST_F(Submit, SweepsAnInterruptedOnesFilesButNotARunningOnes) {
  std::filesystem::path interrupted;
  {
    const Workspace running(project.folder);
    const Workspace beside(project.folder);
    EXPECT_TRUE(std::filesystem::exists(running.path()));
    interrupted = running.path().string() + "-interrupted";
    make_folders(interrupted / "0");
  }
  const Workspace next(project.folder);
  EXPECT_FALSE(std::filesystem::exists(interrupted));
}

TEST_F(Submit, APlanBeyondTheLimitQueuesNothing) {
  bank = load::made_up_bank(8192);
  EXPECT_THAT(
      test::error_message(ExitCode::bad_input,
                          [&] { submit(project, search_of(2000), {.task_size = {.minutes = 1e-9}}, now); }),
      HasSubstr("16384000 work units"));
  EXPECT_EQ(ask("SELECT name FROM batches"), "");
}

TEST_F(Submit, SaysWhenTheKnownHostsCannotMeetTheQuorum) {
  auto ann = join("ann");
  auto bob = join("bob");
  bob.request.host.memory_bytes = mebibyte;
  call(ann);
  call(bob);
  EXPECT_THAT(describe_receipt(database, queue(1, {})),
              HasSubstr("2 different accounts, and this project has 1"));
  bob.request.host.memory_bytes *= 100;
  call(bob);
  EXPECT_THAT(describe_receipt(database, queue(2, {})), Not(HasSubstr("accounts")));
}

TEST_F(Submit, AgainAddsNoWorkUnderAnyName) {
  queue(2);
  auto search = search_of(3);
  search.series.push_back(search.series[2]);
  EXPECT_EQ(
      describe_receipt(database, submit(project, search, {"other", {.quorum = 1}}, now)),
      "Batch other: queued 1 new series as 1 work unit, with quorum 1.\nAlready in batch orbits: 2 series.\n"
      "Left out as copies of others: 1 series.\n");
  EXPECT_THAT(describe_receipt(database, submit(project, search, {"third"}, now)),
              StartsWith("Queued nothing."));
  search.settings.padding = 2;
  EXPECT_THAT(test::error_message(ExitCode::bad_input, [&] { submit(project, search, {"other"}, now); }),
              HasSubstr("has another bank, zap list or settings"));
  EXPECT_EQ(submit(project, search, {}, now).series_added, 3);
}

TEST_F(Submit, AgainCanLowerTheQuorumButNewSeriesDoNotInheritThat) {
  queue(1, {});
  compute("ann", result());
  queue(1, {.quorum = 1});
  EXPECT_EQ(task_states(), "1 valid");
  queue(2, {});
  EXPECT_EQ(ask("SELECT name || ' ' || quorum FROM batches ORDER BY id"), "orbits 1, orbits-2 2");
}

TEST_F(Submit, BatchesGoByPriorityAndCanBePausedCancelledAndRetried) {
  const auto admin = [&](std::vector<std::string> words) {
    words.insert(words.begin() + 1, "project");
    words.insert(words.begin(), "pulsegrid-server");
    const auto run = test::run(scratch.path(), words);
    return run.output + run.errors;
  };
  queue(3, {.quorum = 1}, "north");
  queue(3, {.priority = 1, .quorum = 1}, "south");
  auto ann = join("ann");
  EXPECT_EQ(fetch(ann), "wu4_0");
  admin({"pause", "south"});
  EXPECT_EQ(fetch(ann), "wu1_0");
  deliver(ann, "wu4_0", result());
  admin({"resume", "south"});
  EXPECT_EQ(fetch(ann), "wu5_0");
  EXPECT_EQ(admin({"set", "north", "--priority", "2"}),
            "Batch north: priority 2, quorum 1, spot check 1, deadline 7 days.\n");
  EXPECT_EQ(fetch(ann), "wu2_0");

  EXPECT_EQ(admin({"cancel", "south"}), "Batch south: cancelled 2 work units.\n");
  EXPECT_THAT(call(ann, 8).aborted, ElementsAre("wu5_0"));
  EXPECT_EQ(ask("SELECT count(*) FROM results"), "1");
  EXPECT_EQ(fetch(ann), "");
  EXPECT_EQ(admin({"retry", "south"}), "Batch south: queued 2 work units again.\n");
  EXPECT_EQ(fetch(ann), "wu5_1");
  EXPECT_THAT(admin({"pause", "east"}), HasSubstr("no batch is called \"east\""));
}

}  // namespace
}  // namespace pulsegrid::server
