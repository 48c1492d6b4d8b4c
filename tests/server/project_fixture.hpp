#pragma once

#include <fmt/format.h>

#include "common/hash.hpp"
#include "common/protocol/names.hpp"
#include "server-stub/scheduling/scheduler.hpp"
#include "server-stub/submission/submit.hpp"
#include "server-stub/validation/uploads.hpp"
#include "server-stub/volunteers/accounts.hpp"
#include "tests/server/load/survey.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::server {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;
using testing::StartsWith;

inline constexpr std::uint64_t mebibyte = 1 << 20;
inline constexpr UnixTime week_s = 7 * day_s;

/// A host that keeps its side of the protocol: its id, its count of calls and the tasks it holds.
struct Volunteer {
  protocol::SchedulerRequest request;
  std::map<std::string, protocol::FileInfo> outputs;  ///< By their names.
};

/// A project with a clock that the test moves.
class ProjectTest : public testing::Test {
 protected:
  static Project make_project(const std::filesystem::path& folder) {
    create_project(folder, parse_project_url("http://127.0.0.1:8080/lab"), "Test");
    return Project(folder);
  }

  ProjectTest() { database.run("PRAGMA synchronous = OFF"); }

  /// Series that take 10 s each at 1 GFLOP/s, 100 MiB of the host and 300 MiB of a GPU.
  [[nodiscard]] Search search_of(int count, const std::string& prefix = "s") const {
    Search search{.bank = bank, .bank_label = "orbits.bank"};
    for (int i = 0; i < count; ++i) {
      search.series.push_back(load::made_up_series(fmt::format("{}{}", prefix, i), bank.size()));
    }
    return search;
  }

  /// One work unit for each series.
  Receipt queue(int count, const Policy& policy = {.quorum = 1}, const std::string& batch = "") {
    return submit(project, search_of(count, batch + "s"), {batch, policy, {.max_series = 1}}, now);
  }

  /// Results with different seeds disagree.
  [[nodiscard]] std::string result(std::uint64_t seed = 1, double scale = 1) const {
    return format_result({.rows = load::made_up_rows(bank, seed, scale)});
  }

  /// Another host of the user's account, which wants work for its GPU if it has a `vendor`.
  Volunteer join(const std::string& user, const std::string& vendor = "") {
    const auto key = md5_hex(user);
    if (!authenticate(database, key)) add_account(database, {user + "@example.org", user, "", key}, now);
    protocol::SchedulerRequest request{
        .authenticator = key,
        .platform = std::string(protocol::anonymous_platform),
        .host = {.cpid = md5_hex(std::to_string(++hosts_made)),
                 .memory_bytes = 4096 * mebibyte,
                 .disk_free_bytes = 10'000 * mebibyte},
        .app_versions = {{std::string(protocol::app_name), protocol::app_version_num, "x86_64-pc-linux-gnu"}},
        .held_tasks = std::vector<protocol::HeldTask>()};
    if (vendor.empty()) return {request};
    request.coprocs = {{.type = vendor, .count = 1, .opencl = card}};
    request.app_versions[0].plan_class = protocol::find_gpu_vendor(vendor)->plan_class;
    request.app_versions[0].coproc = {vendor};
    return {request};
  }

  protocol::SchedulerReply call(Volunteer& volunteer, double wanted_tasks = 0) {
    auto& request = volunteer.request;
    (request.coprocs.empty() ? request.cpu_demand : request.coprocs[0].demand).idle_instances = wanted_tasks;
    auto transaction = database.begin_writing();
    scheduler.keep_house(now);
    auto reply = scheduler.answer(request, now);
    transaction.commit();
    request.reports.clear();
    ++request.sequence_number;
    if (reply.host_id != 0) request.host_id = reply.host_id;
    for (const auto& task : reply.tasks) held(volunteer).push_back({task.name});
    for (const auto& file : reply.files) volunteer.outputs[file.name] = file;
    return reply;
  }

  /// The name of one new task; empty if none came.
  std::string fetch(Volunteer& volunteer) {
    const auto tasks = call(volunteer, 1).tasks;
    return tasks.empty() ? "" : tasks[0].name;
  }

  /// What a host is told that asks for a task and gets none.
  std::string refusal_for(Volunteer& volunteer) {
    const auto reply = call(volunteer, 1);
    return reply.tasks.empty() && reply.messages.size() == 1 ? reply.messages[0].text : "no refusal";
  }

  static std::vector<protocol::HeldTask>& held(Volunteer& volunteer) {
    auto& tasks = volunteer.request.held_tasks;
    return tasks ? *tasks : tasks.emplace();
  }

  static protocol::UploadRequest upload_of(const Volunteer& volunteer, const std::string& task,
                                           const std::string& data, int position = 0) {
    const auto& file = volunteer.outputs.at(fmt::format("{}_{}", task, position));
    return {file.name, false, file.upload_token, file.max_bytes, data.size(), md5_hex(data), 0, data};
  }

  protocol::UploadReply upload(const protocol::UploadRequest& request) {
    const auto early = screen_upload(project.secret, request);
    return early ? *early : store_upload(database, request);
  }

  protocol::SchedulerReply report(Volunteer& volunteer, const protocol::Report& ending) {
    std::erase_if(held(volunteer), [&](const auto& task) { return task.name == ending.name; });
    volunteer.request.reports = {ending};
    return call(volunteer);
  }

  protocol::SchedulerReply report_success(Volunteer& volunteer, const std::string& task) {
    return report(volunteer, {.name = task, .state = protocol::task_state::uploaded});
  }

  void deliver(Volunteer& volunteer, const std::string& task, const std::string& contents) {
    EXPECT_EQ(upload(upload_of(volunteer, task, contents)).status, protocol::upload_status::ok);
    EXPECT_THAT(report_success(volunteer, task).acknowledged, ElementsAre(task));
  }

  void compute(const std::string& user, const std::string& contents) {
    auto volunteer = join(user);
    deliver(volunteer, fetch(volunteer), contents);
  }

  void crash(Volunteer& volunteer, const std::string& task, const std::string& log = "it broke") {
    report(volunteer,
           {.name = task, .exit_status = 6, .state = protocol::task_state::compute_error, .stderr_out = log});
  }

  /// A query's first column, with commas between the rows.
  std::string ask(std::string_view sql) {
    return fmt::format("{}", fmt::join(database.column<std::string>(sql), ", "));
  }

  /// Such as "1 failed, 2 valid".
  std::string task_states() { return ask("SELECT count(*) || ' ' || state FROM tasks GROUP BY state"); }

  /// Whatever a test did, the totals that triggers keep must be right.
  void TearDown() override {
    EXPECT_EQ(ask("SELECT tasks || ' ' || state FROM task_counts WHERE tasks != 0"), task_states());
    EXPECT_EQ(ask("SELECT work_units || state FROM batch_progress WHERE work_units != 0"),
              ask("SELECT count(*) || state FROM work_units GROUP BY batch_id, state"));
    EXPECT_EQ(ask("SELECT tasks_wanted FROM queues ORDER BY id"),
              ask("SELECT sum(tasks_wanted) FROM work_units GROUP BY queue_id"));
  }

  test::ScratchFolder scratch;
  Project project = make_project(scratch.path() / "project");
  Database& database = project.database;
  AppCatalog apps{project.folder};
  Scheduler scheduler{project, apps};
  UnixTime now = 1'800'000'000;
  std::vector<Orbit> bank = load::made_up_bank(10);
  protocol::OpenclProperties card{.name = "A card",
                                  .global_memory_bytes = 300 * mebibyte,
                                  .max_allocation_bytes = 200 * mebibyte,
                                  .device_version = "OpenCL 1.2 AMD-APP",
                                  .driver_version = "3590.0"};
  int hosts_made = 0;
};

}  // namespace pulsegrid::server
