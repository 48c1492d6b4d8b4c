#include "server-stub/scheduling/dispatcher.hpp"
#include "tests/server/project_fixture.hpp"

namespace pulsegrid::server {
namespace {

using Scheduling = ProjectTest;

TEST_F(Scheduling, ATaskHasAllThatAClientNeeds) {
  auto search = search_of(2);
  search.series[0].file = store_contents(project, "\x1f\x8b...", ".bin4");
  search.zap_list = store_contents(project, "59 61\n", ".zap");
  search.settings = {400, 0.08, 3, 500};
  submit(project, search, {}, now);
  auto ann = join("ann", "ATI");
  const auto reply = call(ann, 1);

  ASSERT_THAT(reply.tasks, SizeIs(1));
  EXPECT_EQ(reply.tasks[0].plan_class, "opencl_ati");
  EXPECT_EQ(reply.tasks[0].platform, "x86_64-pc-linux-gnu");
  EXPECT_EQ(reply.tasks[0].deadline_unix_s, now + week_s);
  EXPECT_THAT(reply.tasks[0].outputs, SizeIs(2));
  EXPECT_THAT(reply.app_versions, IsEmpty());
  EXPECT_EQ(reply.work_units.at(0).command_line,
            "-f 400 -A 0.08 -P 3 -B 500 -i series0.bin4.gz -o result0.cand -i series1.bin4 -o result1.cand "
            "-t templates.bank -l interference.zap -c checkpoint -W");
  const auto& series = reply.files.at(0);
  EXPECT_THAT(series.urls, ElementsAre("http://127.0.0.1:8080/lab/download/" + series.name));
  EXPECT_EQ(series.md5, md5_hex(read_file(project.input_path(series.name), 100)));
}

TEST_F(Scheduling, AGpuIsToldTheRulesThatItBreaks) {
  queue(1);
  card.max_allocation_bytes = 0;
  auto ann = join("ann", "ATI");
  EXPECT_EQ(refusal_for(ann), "No work for ATI: largest GPU allocation: needs 200 MiB, has 75 MiB");
  ann.request.coprocs[0].opencl = {.global_memory_bytes = 300 * mebibyte - 1,
                                   .max_allocation_bytes = 200 * mebibyte,
                                   .device_version = "OpenCL 1.1 Mesa"};
  EXPECT_EQ(refusal_for(ann),
            "No work for ATI: OpenCL version: needs 1.2, has \"OpenCL 1.1 Mesa\"; GPU memory: needs 300 MiB, "
            "has 299 MiB");
  ann.request.coprocs[0].opencl.reset();
  EXPECT_EQ(refusal_for(ann), "No work for ATI: OpenCL version: needs 1.2, has none");
  EXPECT_THAT(ask("SELECT last_refusal FROM hosts"), EndsWith("has none"));
}

TEST_F(Scheduling, AHostIsToldTheRulesThatItBreaks) {
  auto ann = join("ann");
  EXPECT_EQ(refusal_for(ann), "No work for CPU: no work is queued");
  queue(1);
  ann.request.host.memory_bytes = 64 * mebibyte;
  ann.request.disk_usage = {.project_bytes = 90 * mebibyte, .project_share_bytes = 100 * mebibyte};
  EXPECT_EQ(refusal_for(ann),
            "No work for CPU: host memory: needs 100 MiB, has 64 MiB; free disk: needs 35 MiB, has 10 MiB");
  auto bob = join("bob");
  bob.request.app_versions[0].version_num = 99;
  EXPECT_THAT(refusal_for(bob), testing::ContainsRegex("app: needs pulsegrid version 100 .* has 99"));
  bob.request.platform = "windows_x86_64";
  EXPECT_THAT(refusal_for(bob), HasSubstr("app: needs one published for the platform \"windows_x86_64\""));
}

TEST_F(Scheduling, AHostGetsOnlyWhatItCanFinishInTime) {
  queue(8, {.quorum = 1, .deadline_days = 1.0 / 24});
  auto ann = join("ann");
  ann.request.app_versions[0].flops = 1e10 / 1500;
  ann.request.cpu_demand.estimated_delay_s = 2400;
  EXPECT_EQ(
      refusal_for(ann),
      "No work for CPU: deadline: needs a task done in 60 min, would take 65 min at 0.00667 GFLOP/s, with 40 "
      "min of waiting");
  ann.request.cpu_demand.estimated_delay_s = 0;
  EXPECT_THAT(call(ann, 8).tasks, SizeIs(2));
}

TEST_F(Scheduling, WorkThatDoesNotFitHidesNoneThatDoes) {
  auto search = search_of(2);
  search.series[0].facts.needs.device_memory_bytes *= 10;
  submit(project, search, {.task_size = {.max_series = 1}}, now);
  auto ann = join("ann", "ATI");
  auto bob = join("bob");
  EXPECT_EQ(fetch(ann), "wu2_0");
  EXPECT_EQ(fetch(bob), "wu1_0");
}

TEST_F(Scheduling, DemandDiskAndTheCapEachBoundAReply) {
  queue(45);
  auto ann = join("ann");
  ann.request.host.cpu_count = 16;
  EXPECT_THAT(call(ann).tasks, IsEmpty());
  ann.request.cpu_demand.work_s = 25;
  const auto reply = call(ann);
  EXPECT_THAT(reply.tasks, SizeIs(3));
  EXPECT_THAT(reply.files, SizeIs(1 + 3 + 3)) << "the bank is listed once";
  ann.request.cpu_demand.work_s = 1e9;
  EXPECT_THAT(call(ann).tasks, SizeIs(max_tasks_per_reply));
  ann.request.host.disk_free_bytes = 70 * mebibyte;
  EXPECT_THAT(call(ann).tasks, SizeIs(2));
}

TEST_F(Scheduling, ALostTaskIsResentButNotForEver) {
  queue(1);
  auto ann = join("ann");
  for (int time = 0; time < max_times_sent; ++time) {
    EXPECT_EQ(fetch(ann), "wu1_0");
    EXPECT_THAT(call(ann).tasks, IsEmpty());
    held(ann).clear();
  }
  auto bob = join("bob");
  call(ann);
  EXPECT_EQ(fetch(bob), "wu1_1");
  EXPECT_EQ(task_states(), "1 abandoned, 1 running");
}

TEST_F(Scheduling, AnExpiredTaskIsReissuedAndBothHostsEarnCredit) {
  queue(1);
  auto ann = join("ann");
  auto bob = join("bob");
  const auto late = fetch(ann);
  now += week_s;
  EXPECT_EQ(fetch(bob), "");
  ++now;
  const auto replacement = fetch(bob);
  EXPECT_EQ(replacement, "wu1_1");
  EXPECT_THAT(call(ann).aborted, IsEmpty());
  deliver(ann, late, result());
  EXPECT_THAT(call(bob).aborted_if_not_started, ElementsAre(replacement));
  deliver(bob, replacement, result());
  EXPECT_EQ(task_states(), "2 valid");
  EXPECT_EQ(ask("SELECT name FROM accounts WHERE credit > 0"), "ann, bob");
  EXPECT_EQ(ask("SELECT count(*) FROM outputs"), "0");
}

TEST_F(Scheduling, ASecondOpinionComesFromAnotherVendorWhileOneIsActive) {
  auto amd = join("cat", "ATI");
  call(amd, 1);
  queue(2, {.quorum = 2});
  auto ann = join("ann", "NVIDIA");
  auto bob = join("bob", "NVIDIA");
  EXPECT_EQ(fetch(ann), "wu1_0");
  EXPECT_EQ(fetch(bob), "wu2_0");
  EXPECT_THAT(refusal_for(bob), HasSubstr("from another vendor's GPU"));
  EXPECT_EQ(fetch(amd), "wu1_1");
  // That host is still active, but is not keeping up.
  now += vendor_patience_s;
  database.run("UPDATE vendor_activity SET last_asked = ?", now);
  EXPECT_EQ(fetch(ann), "");
  ++now;
  EXPECT_EQ(fetch(ann), "wu2_1");
}

TEST_F(Scheduling, NoOneWaitsForAVendorThatCannotHelp) {
  auto anns_amd = join("ann", "ATI");
  call(anns_amd, 1);
  queue(1, {.quorum = 2});
  auto too_small = join("cat", "intel_gpu");
  too_small.request.host.memory_bytes = 1;
  call(too_small, 1);
  auto ann = join("ann", "NVIDIA");
  auto bob = join("bob", "NVIDIA");
  EXPECT_EQ(fetch(ann), "wu1_0");
  EXPECT_EQ(fetch(bob), "wu1_1");
}

TEST_F(Scheduling, AnAccountsOwnFirstCopiesHideNoWork) {
  queue(301, {.quorum = 2});
  auto ann = join("ann");
  call(ann);
  database.run("UPDATE devices SET quota = 1000");
  for (int i = 0; i < 10; ++i) ASSERT_THAT(call(ann, 30).tasks, SizeIs(30));
  EXPECT_EQ(fetch(ann), "wu301_0");
}

}  // namespace
}  // namespace pulsegrid::server
