// Messages that BOINC's own client and server wrote.

#include "common/hash.hpp"
#include "common/protocol/account.hpp"
#include "common/protocol/master_page.hpp"
#include "common/protocol/scheduler.hpp"
#include "common/protocol/upload.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::protocol {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Captures : public testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_SHARED_FOLDER(); }

  static std::filesystem::path folder() { return test::shared_folder() / "boinc/captures"; }
  static std::string capture(const std::filesystem::path& name) {
    return read_file(folder() / name, 1 << 20);
  }
};

TEST_F(Captures, EverySchedulerMessageSurvivesRewriting) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder())) {
    SCOPED_TRACE(entry.path());
    const auto text = capture(entry.path());
    if (text.starts_with("<scheduler_request>")) {
      const auto request = parse_scheduler_request(text);
      EXPECT_EQ(request.authenticator.size(), 32U);
      EXPECT_TRUE(parse_scheduler_request(format_scheduler_request(request)) == request);
      ++count;
    } else if (text.starts_with("<scheduler_reply>")) {
      const auto reply = parse_scheduler_reply(text);
      EXPECT_TRUE(parse_scheduler_reply(format_scheduler_reply(reply)) == reply);
      ++count;
    }
  }
  EXPECT_GE(count, 20);
}

TEST_F(Captures, ThreeVendorsOfGpu) {
  const auto request = parse_scheduler_request(capture("30_nvidia_amd_intel_request_constructed.xml"));
  EXPECT_EQ(request.host.memory_bytes, 25'273'536'512U);
  EXPECT_EQ(request.cpu_demand, (WorkDemand{207360, 4, 0}));
  ASSERT_EQ(request.coprocs.size(), 3U);
  const auto& nvidia = request.coprocs[0];
  EXPECT_EQ(nvidia.type, "NVIDIA");
  EXPECT_EQ(nvidia.count, 2);
  EXPECT_EQ(nvidia.demand, (WorkDemand{103680, 2, 0}));
  const auto opencl = nvidia.opencl.value_or(OpenclProperties{});
  EXPECT_EQ(opencl.global_memory_bytes, 12'622'168'064U);
  EXPECT_EQ(opencl.device_version, "OpenCL 3.0 CUDA");
  EXPECT_EQ(opencl.driver_version, "535.183.01");
  EXPECT_EQ(request.coprocs[1].type, "ATI");
  EXPECT_EQ(request.coprocs[2].type, "intel_gpu");
}

TEST_F(Captures, CustomCoprocessor) {
  const auto coprocs = parse_scheduler_request(capture("31_pocl_as_gpu_request_constructed.xml")).coprocs;
  ASSERT_EQ(coprocs.size(), 2U);
  EXPECT_EQ(coprocs[0].type, "pocl");
  EXPECT_FALSE(coprocs[0].opencl);
}

TEST_F(Captures, AnonymousPlatformWithPocl) {
  const auto request = parse_scheduler_request(capture("17_anonymous_platform_request.xml"));
  EXPECT_EQ(request.platform, "anonymous");
  ASSERT_EQ(request.app_versions.size(), 1U);
  EXPECT_EQ(request.app_versions[0].platform, "x86_64-pc-linux-gnu");
  ASSERT_EQ(request.host.opencl_cpus.size(), 1U);
  EXPECT_EQ(request.host.opencl_cpus[0].device.driver_version, "3.1+debian");
}

TEST_F(Captures, HoldingNothingDiffersFromNotSaying) {
  using Held = std::vector<HeldTask>;
  const auto held = [](const char* name) { return parse_scheduler_request(capture(name)).held_tasks; };
  EXPECT_EQ(held("12_work_while_running_request.xml"), (Held{{"wu1_0", 0}}));
  EXPECT_EQ(held("11_work_request.xml"), Held{});
  EXPECT_FALSE(held("50_real_server_minimal_request.xml"));
}

TEST_F(Captures, MarkupInStandardErrorStaysText) {
  const auto request = parse_scheduler_request(capture("14_report_error_request.xml"));
  ASSERT_EQ(request.reports.size(), 1U);
  EXPECT_FALSE(request.reports[0].claims_success());
  EXPECT_THAT(request.reports[0].stderr_out, HasSubstr("bad input <&> &#195;&#169; ]]> </result> end\n"));
  EXPECT_EQ(request.app_versions.size(), 1U);
}

TEST_F(Captures, FailedTasks) {
  const auto blocks = capture("15_result_blocks_failures_excerpt.xml");
  const auto reports =
      parse_scheduler_request("<scheduler_request>" + blocks + "</scheduler_request>").reports;
  ASSERT_EQ(reports.size(), 5U);
  EXPECT_FALSE(reports[0].claims_success());
  EXPECT_EQ(reports[1].exit_status, -186);
  EXPECT_TRUE(reports[2].claims_success());
  EXPECT_EQ(reports[2].files.at(0).bytes, 100U);
}

TEST_F(Captures, WorkFromTheRealServer) {
  const auto reply = parse_scheduler_reply(capture("52_real_server_gpu_reply.xml"));
  EXPECT_EQ(reply.host_id, 8);
  EXPECT_THAT(reply.unusable_resources, ElementsAre("ATI", "intel_gpu"));
  EXPECT_EQ(reply.work_units.at(0).disk_bytes, 100'000'000U);
  ASSERT_EQ(reply.tasks.size(), 4U);
  EXPECT_EQ(reply.tasks[0].deadline_unix_s, 1799760152);
  EXPECT_EQ(reply.tasks[0].plan_class, "opencl_nvidia_101");
  EXPECT_TRUE(reply.files.at(0).executable);
  EXPECT_THAT(reply.files.at(1).urls, IsEmpty());
  EXPECT_THAT(reply.files.at(1).upload_urls,
              ElementsAre("http://127.0.0.1:8080/example_cgi/file_upload_handler"));
}

TEST_F(Captures, RefusalAndAcknowledgement) {
  const auto messages = parse_scheduler_reply(capture("53_real_server_no_disk_reply.xml")).messages;
  ASSERT_EQ(messages.size(), 2U);
  EXPECT_EQ(messages[1].priority, "notice");
  EXPECT_THAT(messages[1].text, HasSubstr("needs 95.37MB more disk space"));
  EXPECT_THAT(parse_scheduler_reply(capture("51_real_server_report_reply.xml")).acknowledged,
              ElementsAre("wu15_0"));
}

TEST_F(Captures, Uploads) {
  const auto small = parse_upload_request(capture("20_upload_small_request.txt"));
  EXPECT_EQ(small.token, "opaque-token-wu1");
  EXPECT_EQ(md5_hex(small.data), small.md5);
  const auto resumed = parse_upload_request(capture("22_upload_resumed_request.txt"));
  EXPECT_EQ(resumed.offset, 12000U);
  EXPECT_EQ(resumed.offset + resumed.data.size(), resumed.bytes);
  EXPECT_EQ(parse_upload_request(capture("21_upload_size_query_request.xml")),
            (UploadRequest{.name = "wu3_0_0", .is_size_query = true}));
  EXPECT_EQ(parse_upload_reply(capture("23_upload_transient_error_reply.xml")).status, upload_status::retry);
  EXPECT_EQ(format_upload_reply({.file_bytes = 12000}), capture("21_upload_size_query_reply.xml"));
}

TEST_F(Captures, Attaching) {
  EXPECT_THAT(parse_master_page(capture("00_master_page.html")),
              ElementsAre("http://127.0.0.1:8080/scheduler"));
  const auto calls = capture("01_account_calls.txt");
  const AccountRequest alice{"alice@example.org", hash_password("Secret12", "Alice@Example.org"), "Alice A"};
  EXPECT_THAT(calls, HasSubstr("?" + format_account_query(alice) + " HTTP"));
  EXPECT_THAT(calls, HasSubstr(format_account_reply({"0123456789abcdef0123456789abcdef"})));
  EXPECT_THAT(calls,
              HasSubstr(format_account_reply({"", account_error::unknown_account, "No such account"})));
  EXPECT_THAT(
      calls,
      HasSubstr(format_project_config({"Example", "http://127.0.0.1:8080/", 6, {"x86_64-pc-linux-gnu"}})));
}

}  // namespace
}  // namespace pulsegrid::protocol
