#include "server-stub/scheduling/dispatcher.hpp"
#include "tests/server/project_fixture.hpp"

namespace pulsegrid::server {
namespace {

class Scheduling : public ProjectTest {
 protected:
  /// A host that wants work only for a GPU, which just fits.
  Volunteer join_with_gpu(const std::string& user) {
    auto volunteer = join(user);
    volunteer.request.coprocs = {{.type = "ATI", .count = 1, .demand = {1, 1}, .opencl = card}};
    auto version = volunteer.request.app_versions.at(0);
    version.plan_class = "opencl_ati";
    version.coproc = {"ATI"};
    volunteer.request.app_versions.push_back(version);
    return volunteer;
  }

  std::string refusal_for(Volunteer volunteer) {
    const auto reply = call(volunteer);
    EXPECT_THAT(reply.tasks, IsEmpty());
    EXPECT_THAT(reply.messages, SizeIs(1));
    return reply.messages.at(0).text;
  }

  protocol::OpenclProperties card{.name = "Radeon",
                                  .global_memory_bytes = 300 * mebibyte,
                                  .max_allocation_bytes = 200 * mebibyte,
                                  .device_version = "OpenCL 1.2 AMD-APP",
                                  .driver_version = "3590.0"};
};

TEST_F(Scheduling, ATaskHasAllThatAClientNeeds) {
  const std::string compressed = "\x1f\x8b...";
  submit(
      project,
      {.series = {scratch.write("beam.bin4", compressed)},
       .bank = scratch.write("b", "bank"),
       .zap_list = scratch.write("z", "zap"),
       .settings = {400, 0.08, 3, 500}},
      [&](const auto&, const auto&) { return needs; }, now);
  auto ann = join_with_gpu("ann");
  const auto reply = call(ann);

  ASSERT_THAT(reply.tasks, SizeIs(1));
  EXPECT_EQ(reply.tasks[0].plan_class, "opencl_ati");
  EXPECT_EQ(reply.tasks[0].platform, "x86_64-pc-linux-gnu");
  EXPECT_EQ(reply.tasks[0].deadline_unix_s, now + task_lifetime_s);
  EXPECT_THAT(reply.app_versions, IsEmpty());
  EXPECT_EQ(
      reply.work_units.at(0).command_line,
      "-f 400 -A 0.08 -P 3 -B 500 -i series.bin4.gz -t templates.bank -l interference.zap -o result.cand "
      "-c checkpoint -W");
  const auto& series = reply.files.at(0);
  EXPECT_THAT(series.name, testing::EndsWith(".bin4.gz"));
  EXPECT_THAT(series.urls, ElementsAre("http://127.0.0.1:8080/lab/download/" + series.name));
  EXPECT_EQ(series.md5, md5_hex(compressed));
  EXPECT_EQ(read_file(project.input_path(series.name), 100), compressed);
}

TEST_F(Scheduling, ASeriesKeepsItsTypeOrItsLackOfOne) {
  queue({"a.binary.old", "b.dat"});
  auto ann = join("ann");
  const auto units = call(ann, 2).work_units;
  EXPECT_EQ(units.at(0).inputs.at(0).open_name, "series.binary");
  EXPECT_EQ(units.at(1).inputs.at(0).open_name, "series.samples");
}

TEST_F(Scheduling, OpenclCapabilitiesAreRecorded) {
  auto ann = join_with_gpu("ann");
  ann.request.host.opencl_cpus = {{"PoCL", {.name = "pthread"}}};
  call(ann);
  call(ann);
  const auto devices = gather_status(project).hosts.at(0).devices;
  ASSERT_THAT(devices, SizeIs(2));
  EXPECT_EQ(devices[0].opencl_version, "OpenCL 1.2 AMD-APP");
  EXPECT_EQ(devices[0].driver_version, "3590.0");
  EXPECT_EQ(devices[0].max_allocation_bytes, 200 * mebibyte);
  EXPECT_EQ(devices[1].type, "CPU");
}

TEST_F(Scheduling, AGpuIsToldTheRulesThatItBreaks) {
  queue({"a.bin4"});
  card.max_allocation_bytes = 0;
  EXPECT_EQ(refusal_for(join_with_gpu("ann")),
            "No work for ATI: largest GPU allocation: needs 200 MiB, has 75 MiB");
  card = {.global_memory_bytes = 300 * mebibyte - 1,
          .max_allocation_bytes = 200 * mebibyte,
          .device_version = "OpenCL 1.1 Mesa"};
  EXPECT_EQ(refusal_for(join_with_gpu("ann")),
            "No work for ATI: OpenCL version: needs 1.2, has \"OpenCL 1.1 Mesa\"; GPU memory: needs 300 MiB, "
            "has 299 MiB");
  auto without_opencl = join_with_gpu("ann");
  without_opencl.request.coprocs[0].opencl.reset();
  EXPECT_EQ(refusal_for(without_opencl), "No work for ATI: OpenCL version: needs 1.2, has none");
  EXPECT_THAT(gather_status(project).hosts.at(0).last_refusal, HasSubstr("largest GPU allocation"));
}

TEST_F(Scheduling, AHostIsToldTheRulesThatItBreaks) {
  EXPECT_EQ(refusal_for(join_with_gpu("ann")), "No work for ATI: no work is queued");
  queue({"a.bin4"});
  auto small = join_with_gpu("ann");
  small.request.host.memory_bytes = 64 * mebibyte;
  small.request.disk_usage = {.project_bytes = 90 * mebibyte, .project_share_bytes = 100 * mebibyte};
  EXPECT_EQ(refusal_for(small),
            "No work for ATI: host memory: needs 100 MiB, has 64 MiB; free disk: needs 32 MiB, has 10 MiB");
  auto stock = join_with_gpu("ann");
  stock.request.platform = protocol::native_platform;
  EXPECT_THAT(refusal_for(stock), HasSubstr("app: needs pulsegrid version 100 or later"));
}

TEST_F(Scheduling, WorkThatDoesNotFitHidesNoneThatDoes) {
  needs.device_memory_bytes *= 10;
  queue({"large.bin4"});
  needs.device_memory_bytes /= 10;
  queue({"small.bin4"});
  auto ann = join_with_gpu("ann");
  EXPECT_EQ(call(ann).tasks.at(0).name, "wu2_0");
  const auto for_cpu = call(ann, 1).tasks;
  EXPECT_EQ(for_cpu.at(0).name, "wu1_0");
  EXPECT_EQ(for_cpu.at(0).plan_class, "");
}

TEST_F(Scheduling, DemandDiskAndTheCapEachBoundAReply) {
  std::vector<std::string> names(45);
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = fmt::format("{}.binary", i);
  queue(names);
  auto ann = join("ann");
  EXPECT_THAT(call(ann).tasks, IsEmpty());
  ann.request.cpu_demand.work_s = 25;  // Each takes 10 s at the assumed speed.
  const auto reply = call(ann);
  EXPECT_THAT(reply.tasks, SizeIs(3));
  EXPECT_THAT(reply.files, SizeIs(1 + 3 + 3)) << "the bank is listed once";
  ann.request.cpu_demand.work_s = 1e9;
  EXPECT_THAT(call(ann).tasks, SizeIs(max_tasks_per_reply));
  ann.request.host.disk_free_bytes = 70 * mebibyte;
  EXPECT_THAT(call(ann).tasks, SizeIs(2));
}

TEST_F(Scheduling, ALostTaskIsResentButNotForEver) {
  queue({"a.bin4"});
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

TEST_F(Scheduling, AnExpiredTaskIsReissuedAndTheFirstResultWins) {
  queue({"a.bin4"});
  auto ann = join("ann");
  auto bob = join("bob");
  const auto late = fetch(ann);
  now += task_lifetime_s;
  EXPECT_EQ(fetch(bob), "");
  ++now;
  const auto replacement = fetch(bob);
  EXPECT_EQ(replacement, "wu1_1");
  EXPECT_THAT(call(ann).aborted, IsEmpty());
  deliver(ann, late, result_at(100));
  EXPECT_THAT(call(bob).aborted, ElementsAre(replacement));
  EXPECT_EQ(task_states(), "1 cancelled, 1 valid");
}

}  // namespace
}  // namespace pulsegrid::server
