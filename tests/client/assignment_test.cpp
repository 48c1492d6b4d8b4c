#include "client/scheduler/assignment.hpp"

#include "tests/client/fake_project.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::test {
namespace {

using protocol::SchedulerReply;
using ::testing::HasSubstr;

/// Why a good reply is refused after this change.
std::string refusal_after(const std::function<void(SchedulerReply&)>& change) {
  auto reply = FakeProject().work({"a"});
  change(reply);
  return error_message(ExitCode::bad_input, [&] { client::vetted_task(reply.tasks.at(0), reply); });
}

TEST(Assignment, NamesCannotLeaveTheirFolder) {
  for (const std::string name : {"../x", "/etc/x", "a/b", "..", "-o", "a b", "a</soft_link>", "a\nb"}) {
    const auto unsafe = HasSubstr("is not a safe name");
    EXPECT_THAT(refusal_after([&](auto& r) { r.files[0].name = r.work_units[0].inputs[0].file_name = name; }),
                unsafe);
    EXPECT_THAT(refusal_after([&](auto& r) { r.files[2].name = r.tasks[0].outputs[0].file_name = name; }),
                unsafe);
    EXPECT_THAT(refusal_after([&](auto& r) { r.work_units[0].inputs[0].open_name = name; }), unsafe);
    EXPECT_THAT(refusal_after([&](auto& r) { r.tasks[0].outputs[0].open_name = name; }), unsafe);
    EXPECT_THAT(refusal_after([&](auto& r) { r.tasks[0].name = name; }), unsafe);
  }
  EXPECT_THAT(refusal_after([](auto& r) { r.files[0].md5 = "../../../../../../../../../etc/x"; }),
              HasSubstr("no valid MD5"));
}

TEST(Assignment, OpenNamesCannotShadowOtherFiles) {
  for (const char* name : {"init_data.xml", "stderr.txt", "boinc_finish_called", "pulsegrid_checkpoint"}) {
    EXPECT_THAT(refusal_after([&](auto& r) { r.tasks[0].outputs[0].open_name = name; }),
                HasSubstr("reserved"));
  }
  EXPECT_THAT(refusal_after([](auto& r) { r.tasks[0].outputs[0].open_name = "bank"; }),
              HasSubstr("two of its files"));
}

TEST(Assignment, ACommandLineNamesOnlyTheTasksFilesInTheirRoles) {
  for (const char* line :
       {"-i /etc/passwd -t bank -o result", "-i series.binary -t ../bank -o result",
        "-i series.binary -t bank --output-file=../../keys/1.key", "-i series.binary -t bank -obank",
        "-i init_data.xml -t bank -o result", "-i series.binary -t bank -o result -l result"}) {
    EXPECT_THAT(refusal_after([&](auto& r) { r.work_units[0].command_line = line; }),
                HasSubstr("not one of its"))
        << line;
  }
  for (const char* extra : {" doctor", " --progress-fd 2", " --help", " ; rm x", " -f nan"}) {
    EXPECT_THAT(refusal_after([&](auto& r) { r.work_units[0].command_line += extra; }),
                HasSubstr("not a search"))
        << extra;
  }
  EXPECT_THAT(refusal_after([](auto& r) { r.work_units[0].command_line = ""; }), HasSubstr("no time series"));
}

TEST(Assignment, TheServerChoosesNeitherCheckpointNorDevice) {
  auto reply = FakeProject().work({"a"});
  const auto plain = client::vetted_task(reply.tasks[0], reply).arguments;
  reply.work_units[0].command_line += " -c ../../client.db -D 3 --backend clfft --threads 999 -W";
  EXPECT_EQ(client::vetted_task(reply.tasks[0], reply).arguments, plain);
}

TEST(Assignment, OnlyWebAddressesAreUsed) {
  for (const char* url :
       {"file:///etc/passwd", "ftp://host/x", "http://", "http://a:b@host/", "http://host/\r\nX: y"}) {
    EXPECT_THAT(refusal_after([&](auto& r) { r.files[0].urls = {url}; }),
                HasSubstr("no http or https address"));
    EXPECT_THAT(refusal_after([&](auto& r) { r.files[2].upload_urls = {url}; }),
                HasSubstr("no http or https address"));
  }
}

TEST(Assignment, SizesAreBoundedAndPartsMustBeKnown) {
  EXPECT_THAT(refusal_after([](auto& r) { r.files[0].bytes = std::uint64_t{1} << 40; }),
              HasSubstr("the limit is"));
  EXPECT_THAT(refusal_after([](auto& r) { r.work_units[0].inputs.resize(300); }),
              HasSubstr("more than 256 files"));
  EXPECT_THAT(refusal_after([](auto& r) { r.work_units[0].command_line.resize(70000, ' '); }),
              HasSubstr("longer than"));
  EXPECT_THAT(refusal_after([](auto& r) { r.files.clear(); }), HasSubstr("does not describe s.binary"));
  EXPECT_THAT(refusal_after([](auto& r) { r.work_units[0].app_name = "miner"; }),
              HasSubstr("runs only pulsegrid"));
  EXPECT_THAT(refusal_after([](auto& r) { r.tasks[0].plan_class = "cuda"; }), HasSubstr("plan class"));
}

}  // namespace
}  // namespace pulsegrid::test
