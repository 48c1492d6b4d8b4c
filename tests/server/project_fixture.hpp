#pragma once

#include <fmt/core.h>

#include "common/hash.hpp"
#include "common/protocol/names.hpp"
#include "server-stub/volunteers/accounts.hpp"
#include "server-stub/results.hpp"
#include "server-stub/scheduling/scheduler.hpp"
#include "server-stub/status.hpp"
#include "server-stub/submission/submit.hpp"
#include "server-stub/validation/uploads.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::server {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

inline constexpr std::uint64_t mebibyte = 1 << 20;

/// A result file with one candidate above the noise.
inline std::string result_at(double frequency_hz, double score = 20) {
  return format_result({.rows = {{frequency_hz, 700, 0.1, 1, 50, score, 1}, {33, 700, 0.1, 1, 9, 4, 1}}});
}

/// A host that keeps its side of the protocol: its id, its count of calls and the tasks it holds.
struct Volunteer {
  protocol::SchedulerRequest request;
  std::map<std::string, protocol::FileInfo> outputs;  ///< By task.
};

/// A project with a clock that the test moves.
class ProjectTest : public testing::Test {
 protected:
  static Project make_project(const std::filesystem::path& folder) {
    create_project(folder, parse_project_url("http://127.0.0.1:8080/lab"), "Test");
    return Project(folder);
  }

  /// Queues one series for each name; its contents are its name.
  Receipt queue(const std::vector<std::string>& names, int quorum = 1) {
    Submission submission{.bank = scratch.write("orbits.bank", "700 0.1 1\n"), .quorum = quorum};
    for (const auto& name : names) submission.series.push_back(scratch.write(name, name));
    return submit(
        project, submission, [&](const auto&, const auto&) { return needs; }, now);
  }

  Volunteer join(const std::string& user) {
    const auto account = create_account(project.database, {user + "@example.org", md5_hex(user), user}, now);
    return {{.authenticator = account.authenticator,
             .platform = std::string(protocol::anonymous_platform),
             .host = {.cpid = md5_hex(std::to_string(++hosts_made)),
                      .memory_bytes = 4096 * mebibyte,
                      .disk_free_bytes = 10'000 * mebibyte},
             .app_versions = {{std::string(protocol::app_name), protocol::app_version_num,
                               "x86_64-pc-linux-gnu"}},
             .held_tasks = std::vector<protocol::HeldTask>()}};
  }

  protocol::SchedulerReply call(Volunteer& volunteer, double idle_cpus = 0) {
    auto& request = volunteer.request;
    request.cpu_demand.idle_instances = idle_cpus;
    auto reply = answer_scheduler_request(project, request, now);
    request.reports.clear();
    ++request.sequence_number;
    if (reply.host_id != 0) request.host_id = reply.host_id;
    for (const auto& task : reply.tasks) {
      held(volunteer).push_back({task.name});
      volunteer.outputs[task.name] =
          *std::ranges::find(reply.files, task.outputs.at(0).file_name, &protocol::FileInfo::name);
    }
    return reply;
  }

  /// The name of one new task; empty if none came.
  std::string fetch(Volunteer& volunteer) {
    const auto tasks = call(volunteer, 1).tasks;
    return tasks.empty() ? "" : tasks[0].name;
  }

  static std::vector<protocol::HeldTask>& held(Volunteer& volunteer) {
    auto& tasks = volunteer.request.held_tasks;
    return tasks ? *tasks : tasks.emplace();
  }

  static protocol::UploadRequest upload_of(const Volunteer& volunteer, const std::string& task,
                                           const std::string& data) {
    const auto& file = volunteer.outputs.at(task);
    return {file.name, false, file.upload_token, file.max_bytes, data.size(), md5_hex(data), 0, data};
  }

  int upload(const protocol::UploadRequest& request) {
    return answer_upload_request(project, request).status;
  }

  protocol::SchedulerReply report(Volunteer& volunteer, const protocol::Report& ending) {
    std::erase_if(held(volunteer), [&](const auto& task) { return task.name == ending.name; });
    volunteer.request.reports = {ending};
    return call(volunteer);
  }

  protocol::SchedulerReply report_success(Volunteer& volunteer, const std::string& task) {
    return report(volunteer, {.name = task, .state = protocol::task_state::uploaded});
  }

  void deliver(Volunteer& volunteer, const std::string& task, const std::string& result) {
    EXPECT_EQ(upload(upload_of(volunteer, task, result)), protocol::upload_status::ok);
    EXPECT_THAT(report_success(volunteer, task).acknowledged, ElementsAre(task));
  }

  void crash(Volunteer& volunteer, const std::string& task, const std::string& log = "it broke") {
    report(volunteer,
           {.name = task, .exit_status = 6, .state = protocol::task_state::compute_error, .stderr_out = log});
  }

  /// Such as "1 failed, 2 valid".
  std::string task_states() {
    std::string text;
    for (const auto& [state, count] : gather_status(project).tasks) {
      text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count, state);
    }
    return text;
  }

  test::ScratchFolder scratch;
  Project project = make_project(scratch.path() / "project");
  UnixTime now = 1'800'000'000;
  WorkNeeds needs{1, 1, 1e10, 100 * mebibyte, 300 * mebibyte, 200 * mebibyte};
  int hosts_made = 0;
};

}  // namespace pulsegrid::server
