// Requests recorded from the stock client, and written for BOINC's server. Only their keys, tokens and names
// are made ours.

#include <set>

#include "common/protocol/master_page.hpp"
#include "common/text.hpp"
#include "tests/server/http_fixture.hpp"

namespace pulsegrid::server {
namespace {

class Captures : public HttpTest {
 protected:
  void SetUp() override {
    SKIP_WITHOUT_SHARED_FOLDER();
    queue(200);
    // The release has the key that the recorded client went on to hold.
    const std::string platform = "x86_64-pc-linux-gnu";
    const auto pinned =
        protocol::parse_scheduler_request(capture("12_work_while_running_request.xml")).code_sign_key;
    make_folders(release_path(project.folder, platform).parent_path());
    write_release(release_path(project.folder, platform), {.cpu_version = {.app_name = "pulsegrid",
                                                                           .version_num = 100,
                                                                           .platform = platform,
                                                                           .files = {{"app"}}},
                                                           .files = {{.name = "app", .signature = "signed"}},
                                                           .code_sign_key = pinned,
                                                           .min_glibc = "2.36"});
    key = join("alice").request.authenticator;
  }

  static std::string capture(const std::string& name) {
    return read_file(test::shared_folder() / "boinc/captures" / name, 1 << 20);
  }

  static std::string replaced(std::string text, std::string_view opening, const std::string& value) {
    const auto start = text.find(opening) + opening.size();
    return text.replace(start, text.find('<', start) - start, value);
  }

  protocol::SchedulerReply schedule_text(const std::string& text) {
    auto ours = replaced(text, "<authenticator>", key);
    if (host_id != 0) ours = replaced(ours, "<hostid>", std::to_string(host_id));
    auto reply = protocol::parse_scheduler_reply(body_of(exchange("POST /lab/scheduler", "", ours)));
    if (reply.host_id != 0) host_id = reply.host_id;
    for (const auto& file : reply.files) tokens[file.name] = file.upload_token;
    return reply;
  }

  protocol::SchedulerReply schedule(const std::string& name) { return schedule_text(capture(name)); }

  protocol::UploadReply send_upload(const std::string& text) {
    return protocol::parse_upload_reply(body_of(exchange("POST /lab/file_upload_handler", "", text)));
  }

  std::string with_token(const std::string& name, const std::string& file) {
    return replaced(capture(name), "<xml_signature>\n", tokens.at(file));
  }

  static std::set<std::string> plan_classes(const protocol::SchedulerReply& reply) {
    std::set<std::string> classes;
    for (const auto& task : reply.tasks) {
      EXPECT_EQ(std::ranges::count(reply.app_versions, task.plan_class, &protocol::AppVersion::plan_class),
                1);
      classes.insert(task.plan_class);
    }
    return classes;
  }

  std::string key;
  Id host_id = 0;
  std::map<std::string, std::string> tokens;
};

TEST_F(Captures, AttachingAndAccountCalls) {
  EXPECT_THAT(protocol::parse_master_page(exchange("GET /lab/")), SizeIs(1));
  database.run("DELETE FROM accounts");
  std::vector<std::string> answers;
  const auto calls = capture("01_account_calls.txt");
  for (const auto line : split_lines(calls)) {
    if (line.starts_with("> GET "))
      answers.push_back(body_of(exchange("GET /lab" + std::string(split_words(line)[2]))));
  }
  ASSERT_THAT(answers, SizeIs(4));
  EXPECT_THAT(protocol::parse_project_config(answers[0]).platforms, SizeIs(1));
  EXPECT_THAT(protocol::parse_account_reply(answers[1]).authenticator, SizeIs(32));
  EXPECT_EQ(protocol::parse_account_reply(answers[2]).error, -136);
  EXPECT_EQ(answers[3], answers[1]);
}

TEST_F(Captures, TheStockClientsWholeSession) {
  const auto first = schedule("10_first_request.xml");
  EXPECT_EQ(first.host_id, 1);
  EXPECT_THAT(first.tasks, SizeIs(1));
  EXPECT_THAT(first.code_sign_key, StartsWith("1024\n"));

  // The recorded client holds nothing yet, so its first task counts as lost.
  const auto work = schedule("11_work_request.xml");
  EXPECT_EQ(work.host_id, 0);
  EXPECT_THAT(work.tasks, SizeIs(16)) << "the starting quota of four cores";
  EXPECT_EQ(work.tasks.at(0).name, "wu1_0");
  EXPECT_THAT(plan_classes(work), ElementsAre(""));

  const auto running = schedule("12_work_while_running_request.xml");
  EXPECT_EQ(running.code_sign_key, "");
  EXPECT_THAT(running.aborted, IsEmpty());
  EXPECT_EQ(running.tasks.at(0).name, "wu2_0");

  EXPECT_EQ(send_upload(capture("20_upload_small_request.txt")).status, -1)
      << "its token is another server's";
  EXPECT_EQ(send_upload(with_token("20_upload_small_request.txt", "wu1_0_0")).status, 0);
  EXPECT_EQ(send_upload(capture("21_upload_size_query_request.xml")).file_bytes, 0U);
  EXPECT_EQ(send_upload(with_token("22_upload_resumed_request.txt", "wu3_0_0")).status, 1)
      << "we hold no start";

  EXPECT_THAT(schedule("13_report_success_request.xml").acknowledged, ElementsAre("wu1_0"));
  EXPECT_THAT(ask("SELECT problem FROM tasks WHERE id = 1"), HasSubstr("7 columns"))
      << "it uploaded an alphabet";
  EXPECT_THAT(schedule("14_report_error_request.xml").acknowledged, ElementsAre("wu2_0"));
  EXPECT_THAT(ask("SELECT log FROM failures WHERE task_id = 2"), HasSubstr("</result>"));
}

TEST_F(Captures, EachKindOfFailure) {
  schedule("11_work_request.xml");
  auto blocks = capture("15_result_blocks_failures_excerpt.xml");
  int unit = 0;
  for (const std::string name : {"big_0<", "unsigned_0<", "upperm_0<", "badmd5_0<", "dl_e404_0<"}) {
    blocks.replace(blocks.find(name), name.size(), fmt::format("wu{}_0<", ++unit));
  }
  auto request = capture("11_work_request.xml");
  EXPECT_THAT(schedule_text(request.insert(request.find("</scheduler_request>"), blocks)).acknowledged,
              SizeIs(5));
  EXPECT_THAT(task_states(), StartsWith("5 failed"));
}

TEST_F(Captures, AnAnonymousPlatformNeedsOurApp) {
  const auto request = capture("17_anonymous_platform_request.xml");
  EXPECT_THAT(schedule_text(request).messages.at(0).text, HasSubstr("app: needs pulsegrid version 100"));
  const auto reply = schedule_text(replaced(request, "<app_name>", "pulsegrid"));
  EXPECT_THAT(reply.app_versions, IsEmpty());
  EXPECT_NE(reply.tasks.at(0).platform, "anonymous");
}

TEST_F(Captures, EachVendorsGpuGetsItsPlanClass) {
  EXPECT_THAT(plan_classes(schedule("30_nvidia_amd_intel_request_constructed.xml")),
              ElementsAre("", "opencl_ati", "opencl_intel_gpu", "opencl_nvidia"));
  host_id = 0;
  EXPECT_THAT(plan_classes(schedule("52_real_server_gpu_request_constructed.xml")),
              ElementsAre("opencl_ati", "opencl_intel_gpu", "opencl_nvidia"));
}

TEST_F(Captures, ACustomCoprocessorIsToldThatItHasNoApp) {
  const auto reply = schedule("31_pocl_as_gpu_request_constructed.xml");
  EXPECT_THAT(plan_classes(reply), ElementsAre("", "opencl_intel_gpu"));
  EXPECT_THAT(reply.messages.at(0).text, StartsWith("No work for pocl: app: "));
}

TEST_F(Captures, TheLeastThatBoincsServerTakes) {
  EXPECT_THAT(schedule("50_real_server_minimal_request.xml").tasks, SizeIs(1));
  const auto reply = schedule("51_real_server_report_request.xml");
  EXPECT_THAT(reply.acknowledged, ElementsAre("wu15_0"));
  EXPECT_THAT(reply.tasks, IsEmpty()) << "it does not say what it holds, so nothing counts as lost";
  const auto foreign = capture("54_real_server_upload_request.txt");
  EXPECT_EQ(send_upload(foreign).status, -1);
  EXPECT_THAT(
      send_upload(replaced(with_token("54_real_server_upload_request.txt", "wu1_0_0"), "<name>", "wu1_0_0"))
          .message,
      HasSubstr("MD5"));
}

}  // namespace
}  // namespace pulsegrid::server
