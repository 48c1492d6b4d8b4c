// Our side of BOINC's own server. boinc_server/ has what its version 8.3.0 and our client said to each other,
// with the key and the names of the host and its folders replaced.

#include <set>

#include "client/commands/attach.hpp"
#include "client/scheduler/assignment.hpp"
#include "common/protocol/account.hpp"
#include "common/search/result_file.hpp"
#include "common/text.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

std::string kept_message(const char* name) {
  return read_file(std::filesystem::path(PULSEGRID_BOINC_MESSAGES) / name, 1 << 20);
}

TEST(BoincServer, WeStillWriteTheRequestsThatItAccepted) {
  for (const char* name : {"work_request.xml", "report_request.xml"}) {
    const auto request = kept_message(name);
    EXPECT_EQ(trim(protocol::format_scheduler_request(protocol::parse_scheduler_request(request))),
              trim(request));
  }
}

TEST(BoincServer, OurClientTakesItsTasksAndAcknowledgements) {
  const auto reply = protocol::parse_scheduler_reply(kept_message("work_reply.xml"));
  EXPECT_EQ(reply.host_id, 1);
  ASSERT_EQ(reply.tasks.size(), 2U);
  const auto task = client::vetted_task(reply.tasks[1], reply);
  EXPECT_EQ(task.gpu_type, "NVIDIA");
  EXPECT_THAT(task.inputs.at(0).url, testing::EndsWith(".bin4.gz"));
  EXPECT_EQ(task.outputs.at(0).url, "http://127.0.0.1:8000/trial_cgi/file_upload_handler");
  EXPECT_THAT(task.arguments, testing::IsSupersetOf({"series", "templates", "interference", "result.cand"}));
  EXPECT_THAT(protocol::parse_scheduler_reply(kept_message("report_reply.xml")).acknowledged,
              ElementsAre(reply.tasks[0].name, reply.tasks[1].name));
}

TEST(BoincServer, TwoVolunteersGetAccountsThoughItRefusesANameThatIsTaken) {
  std::set<std::string> names;
  const auto fetch = [&](const client::HttpRequest& request) -> client::HttpReply {
    const auto& url = request.url;
    if (url.ends_with('/')) return {.body = "<!-- <scheduler>http://project.invalid/cgi</scheduler> -->"};
    if (url.ends_with(protocol::project_config_page)) return {.body = kept_message("project_config.txt")};
    if (!names.insert(protocol::parse_account_query(url.substr(url.find('?') + 1)).user_name).second) {
      return {.body = kept_message("name_taken.txt")};
    }
    return {.body = "<br />\n<b>Deprecated</b>: x<br />\n" +
                    protocol::format_account_reply({std::string(32, 'a')})};
  };
  const auto attach = [&](const char* name) {
    const ScratchFolder folder;
    return client::attach(client::DataFolder(folder / "data"),
                          {.url = "http://project.invalid/", .user_name = name}, fetch);
  };
  for (const char* name : {"", "", "Bob"}) EXPECT_THAT(attach(name), HasSubstr("Attached to trial"));
  EXPECT_THAT(error_message(ExitCode::failure, [&] { attach("Bob"); }), HasSubstr("give another --name"));
}

TEST(BoincServer, TheValidatorAsksForARetryOnlyWhenTheServerIsAtFault) {
  const ScratchFolder folder;
  const auto result = [](double frequency_hz) {
    return format_result({.rows = {{frequency_hz, 600, 0.1, 1, 80, 60, 4}}});
  };
  folder.write("a", result(100));
  folder.write("b", result(200));
  folder.write("cut", result(100).substr(0, 30));
  const std::vector<std::pair<std::vector<std::string>, int>> cases{
      {{"a"}, 0},      {{"a", "a"}, 0},   {{"a", "b"}, 1},      {{"cut"}, 1},
      {{"absent"}, 1}, {{"a", "cut"}, 1}, {{"unmounted/a"}, 3}, {{"a", "unmounted/a"}, 3}};
  for (auto [arguments, code] : cases) {
    arguments.insert(arguments.begin(), "pulsegrid-validate");
    EXPECT_EQ(run(folder.path(), arguments).status.code, code) << testing::PrintToString(arguments);
  }
}

/// A BOINC project whose two tools are scripts.
class CreateWork : public testing::Test {
 protected:
  void SetUp() override {
    for (const char* name : {"bin", "templates", "download"})
      std::filesystem::create_directory(folder / name);
    for (const char* name : {"config.xml", "templates/pulsegrid_in", "templates/pulsegrid_out", "calls"}) {
      folder.write(name, "");
    }
    write_file_atomically(folder / "bin/dir_hier_path", "#!/bin/sh\necho \"$PWD/download/$1\"\n", 0700);
    write_file_atomically(folder / "bin/create_work", R"(#!/bin/sh
      if grep -qxF -- "$*" calls; then echo "Duplicate entry for key 'name'" >&2; exit 1; fi
      echo "$*" >>calls)",
                          0700);
    run(folder.path(), {"pulsegrid", "simulate", "my upload;1.bin4", "--samples", "50021", "--bank", "bank"});
  }

  CapturedRun create(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(),
                     {"pulsegrid-server", "create-work", ".", "--bank", "bank", "my upload;1.bin4"});
    return run(folder.path(), arguments);
  }

  ScratchFolder folder;
};

TEST_F(CreateWork, StagesTheInputsAndCreatesEachSearchOnce) {
  EXPECT_THAT(create({"-f", "400"}).output, ContainsRegex("created my_upLoad_1_[0-9a-f]{12}\n"));
  const auto call = folder.read("calls");
  EXPECT_THAT(call,
              HasSubstr("--command_line -f 400 -A 0.04 -P 1 -B 1000 -i series -t templates -o result.cand"));
  const auto words = split_words(trim(call));
  EXPECT_EQ(folder.read("download/" + std::string(words.at(words.size() - 3))),
            folder.read("my upload;1.bin4"));
  EXPECT_THAT(create({"-f", "400"}).output, HasSubstr("is already"));
  folder.write("zap", "59 61\n");
  EXPECT_THAT(create({"-f", "400", "--zap", "zap"}).output, HasSubstr("created"));
  EXPECT_THAT(folder.read("calls"), HasSubstr("-l interference"));
}

TEST_F(CreateWork, OneBadInputCreatesNothing) {
  folder.write("cut.bin4", "short");
  EXPECT_THAT(create({"cut.bin4"}).errors, HasSubstr("cut.bin4"));
  EXPECT_EQ(folder.read("calls"), "");
  EXPECT_TRUE(std::filesystem::is_empty(folder / "download"));
}

}  // namespace
}  // namespace pulsegrid::test
