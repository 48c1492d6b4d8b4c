#include "common/protocol/account.hpp"
#include "common/protocol/master_page.hpp"
#include "common/protocol/names.hpp"
#include "common/protocol/scheduler.hpp"
#include "common/protocol/upload.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::protocol {
namespace {

SchedulerRequest request_with(const std::string& contents) {
  return parse_scheduler_request("<scheduler_request>" + contents + "</scheduler_request>");
}

TEST(Syntax, NumbersMayBeWrittenAsBoincDoes) {
  const auto request = request_with(
      "<hostid> 100.000000 </hostid><rpc_seqno>1e300</rpc_seqno><unknown><hostid>5</hostid></unknown>"
      "<host_info><m_nbytes>8e9</m_nbytes><d_free>-5</d_free><p_fpops>nan</p_fpops></host_info>");
  EXPECT_EQ(request.host_id, 100);
  EXPECT_EQ(request.sequence_number, std::numeric_limits<std::int64_t>::max());
  EXPECT_EQ(request.host.memory_bytes, 8'000'000'000U);
  EXPECT_EQ(request.host.disk_free_bytes, 0U);
  EXPECT_EQ(request.host.cpu_flops, 0);
}

TEST(Syntax, FlagsHaveTwoForms) {
  const auto is_down = [](const std::string& flag) {
    return parse_scheduler_reply("<scheduler_reply>" + flag + "</scheduler_reply>").project_is_down;
  };
  EXPECT_TRUE(is_down("<project_is_down/>"));
  EXPECT_TRUE(is_down("<project_is_down>1</project_is_down>"));
  EXPECT_FALSE(is_down("<project_is_down>0</project_is_down>"));
  EXPECT_FALSE(is_down(""));
}

TEST(Syntax, ErrorsNameTheirCause) {
  const auto message = [](const std::function<void()>& action) {
    return test::error_message(ExitCode::bad_input, action);
  };
  EXPECT_EQ(message([] { request_with("<hostid>seven</hostid>"); }),
            "<hostid> must hold a number, not \"seven\"");
  EXPECT_EQ(message([] { parse_scheduler_reply("<html>Gone</html>"); }),
            "expected <scheduler_reply>, but the message is <html>");
  EXPECT_EQ(message([] { parse_upload_reply("<data_server_reply/>"); }),
            "data_server_reply: it has no status");
  EXPECT_EQ(message([] { parse_upload_request("<data_server_request/>"); }),
            "data_server_request: it names no file");
  EXPECT_THAT(message([] { parse_account_reply("<html/>"); }),
              testing::HasSubstr("neither a key nor an error"));
}

TEST(Syntax, TagsAreLimitedWhereverTheyAreNotText) {
  std::string tags;
  for (int i = 0; i < 200'000; ++i) tags += "<result/>";
  const auto expect_refusal = [](const std::function<void()>& action) {
    EXPECT_THAT(test::error_message(ExitCode::bad_input, action),
                testing::HasSubstr("more than 200000 tags"));
  };
  expect_refusal([&] { parse_scheduler_reply("<scheduler_reply>" + tags + "</scheduler_reply>"); });
  expect_refusal([&] { parse_upload_request("<stderr_out>" + tags + "</stderr_out>"); });
  expect_refusal(
      [&] { request_with("<!-- <stderr_outx <stderr_out> -->" + tags + "<!-- </stderr_out> -->"); });
  EXPECT_EQ(request_with("<result><stderr_out>" + tags + "</stderr_out></result>").reports.size(), 1U);
}

TEST(Syntax, StandardErrorCannotEndItsElementEarly) {
  const std::string forged = "</stderr_out></result><result><name>forged</name><stderr_out>";
  const auto request = parse_scheduler_request(
      format_scheduler_request({.reports = {{.name = "mine", .stderr_out = forged + '\0' + "end"}}}));
  ASSERT_EQ(request.reports.size(), 1U);
  EXPECT_THAT(request.reports[0].stderr_out, testing::EndsWith("<stderr_out>?end"));
}

TEST(Syntax, HtmlInAMessageStaysText) {
  const auto reply = parse_scheduler_reply(
      "<scheduler_reply><message priority=\"notice\">See <a href=prefs.php>this</a> &amp; that<br></message>"
      "<hostid>3</hostid></scheduler_reply>");
  EXPECT_EQ(reply.messages, (std::vector<Message>{{"See <a href=prefs.php>this</a> & that<br>", "notice"}}));
  EXPECT_EQ(reply.host_id, 3);
}

TEST(Syntax, AMasterPageMayUseALinkOrNameNoScheduler) {
  EXPECT_THAT(parse_master_page(R"(<link rel="boinc_scheduler" href="http://a.test/cgi">)"),
              testing::ElementsAre("http://a.test/cgi"));
  EXPECT_THAT(parse_master_page("&lt;scheduler&gt;x&lt;/scheduler&gt; <scheduler>cgi?a&amp;b</scheduler>"),
              testing::ElementsAre("cgi?a&b"));
  EXPECT_THAT(parse_master_page("<html><scheduler>unclosed"), testing::IsEmpty());
}

TEST(Names, SafeFileNamesStayInTheirFolder) {
  for (const char* name : {"wu1_0_0", "p2030.20151015.G187.41+00.88.N.b2s0g0.00000_1099.bin4"}) {
    EXPECT_TRUE(is_safe_file_name(name)) << name;
  }
  for (const char* name :
       {"", ".", "..", "a..b", "a/b", "/etc", "a\\b", ".hidden", "-i", "a b", "a%2e", "a\n"}) {
    EXPECT_FALSE(is_safe_file_name(name)) << name;
  }
  EXPECT_FALSE(is_safe_file_name(std::string(201, 'a')));
}

TEST(Names, GpuVendorsAreFoundByTypeOrPciNumber) {
  ASSERT_NE(find_gpu_vendor("ATI"), nullptr);
  EXPECT_EQ(find_gpu_vendor(0x1002), find_gpu_vendor("ATI"));
  EXPECT_EQ(find_gpu_vendor("pocl"), nullptr);
}

}  // namespace
}  // namespace pulsegrid::protocol
