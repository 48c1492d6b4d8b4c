#include <nlohmann/json.hpp>

#include <csignal>

#include "client/schema.hpp"
#include "common/sqlite/database.hpp"
#include "tests/client/fake_project.hpp"
#include "tests/client/loopback_server.hpp"
#include "tests/wrapper/fake_programs.hpp"

namespace pulsegrid::test {
namespace {

using ::testing::HasSubstr;

/// The real client and wrapper, between a fake project and a scripted app.
class ClientCommands : public ::testing::Test {
 protected:
  ClientCommands() {
    project_.url = server_.url();
    copy_program(bin_, "pulsegrid-wrapper");
    // Its first run lasts until it is ended; the next finds the checkpoint and finishes.
    write_script(bin_, "pulsegrid-app", R"sh(
      [ "$1" = --list-devices ] && exec echo '{"devices":[],"problem":"no loader"}'
      while [ "$1" != -o ]; do shift; done
      [ -e pulsegrid_checkpoint ] && exec echo resumed > "$2"
      touch pulsegrid_checkpoint
      echo '{"series":0,"templates_done":1,"templates_saved":1,"templates_total":4}' >&3
      echo $$ > "$(dirname "$0")/pid"
      exec sleep 600)sh");
  }

  [[nodiscard]] Command command(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), client_);
    arguments.insert(arguments.end(), {"--data-dir", "data"});
    return {.arguments = arguments, .folder = bin_.path()};
  }
  CapturedRun invoke(const std::vector<std::string>& arguments) {
    return run_and_capture(command(arguments), std::chrono::minutes(5));
  }
  nlohmann::json status() { return nlohmann::json::parse(invoke({"status", "--json"}).output); }

  void expect_resumption_after(int signal) {
    project_.replies = {project_.work({"a"})};
    ASSERT_TRUE(invoke({"attach", project_.url}).status.succeeded());
    Process daemon(command({"run"}));
    const pid_t app = await_pid(bin_ / "pid");
    EXPECT_THAT(invoke({"run"}).errors,
                HasSubstr(fmt::format("process {}, is using this folder", daemon.pid())));
    EXPECT_EQ(status()["running"], true);
    EXPECT_EQ(status()["tasks"][0]["state"], "running");
    daemon.send_signal(signal);
    EXPECT_EQ(daemon.wait().succeeded(), signal == SIGTERM);
    EXPECT_TRUE(eventually([&] { return process_state(app) == 'Z'; }));
    if (signal == SIGTERM) {
      EXPECT_EQ(status()["tasks"][0]["fraction_done"], 0.25);
    }

    const auto rerun = invoke({"run", "--exit-when-idle"});
    EXPECT_TRUE(rerun.status.succeeded()) << rerun.errors;
    EXPECT_THAT(rerun.errors, HasSubstr("no work; the server says: nothing is queued"));
    EXPECT_THAT(rerun.errors, ::testing::Not(HasSubstr(FakeProject::key)));
    EXPECT_EQ(status()["projects"][0]["tasks_succeeded"], 1);
    server_.stop();
    EXPECT_EQ(project_.uploads["a_0"], "resumed\n");
  }

  ScratchFolder bin_;
  std::string client_ = copy_program(bin_, "pulsegrid-client");
  FakeProject project_;
  LoopbackServer server_{[this](const auto& address, const auto& body) {
    const auto reply = project_.answer(address, body);
    return LoopbackServer::response(reply.problem.empty() ? 200 : 404, reply.body);
  }};
};

TEST_F(ClientCommands, ATaskResumesAfterSigterm) { expect_resumption_after(SIGTERM); }

TEST_F(ClientCommands, ATaskResumesAfterSigkill) { expect_resumption_after(SIGKILL); }

TEST_F(ClientCommands, AttachCreatesOneAccountAndKeepsItsKeyPrivate) {
  for (const auto& url : {project_.url, project_.url.substr(0, project_.url.size() - 1)}) {
    const auto attached = invoke({"attach", url});
    EXPECT_THAT(attached.output, HasSubstr("Attached to Fake"));
    EXPECT_THAT(attached.output + attached.errors, ::testing::Not(HasSubstr(FakeProject::key)));
  }
  EXPECT_EQ(bin_.read("data/keys/1.key"), std::string(FakeProject::key) + "\n");
  using std::filesystem::perms;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(bin_ / "data")) {
    EXPECT_EQ(entry.status().permissions() & (perms::group_all | perms::others_all), perms::none) << entry;
  }
  server_.stop();
  EXPECT_EQ(project_.visits["create_account.php"], 1);
}

TEST_F(ClientCommands, AttachTakesAKeyFromStandardInput) {
  Pipe input;
  ASSERT_TRUE(write_all(input.write_end.get(), " mykey\r\n"));
  input.write_end = FileDescriptor();
  auto attach = command({"attach", project_.url, "--key-file", "-"});
  attach.descriptors[0] = input.read_end.get();
  EXPECT_TRUE(run_and_capture(attach, std::chrono::minutes(5)).status.succeeded());
  EXPECT_TRUE(invoke({"run", "--exit-when-idle"}).status.succeeded());
  server_.stop();
  EXPECT_EQ(project_.requests.at(0).authenticator, "mykey");
  EXPECT_EQ(project_.visits["create_account.php"], 0);
}

TEST_F(ClientCommands, AttachExplainsWhatWentWrong) {
  project_.faults[""] = {{"<html>a shop</html>"}, {"<scheduler>file:///x</scheduler>"}};
  project_.faults["create_account.php"] = {
      {"<error><error_num>-208</error_num><error_msg>closed</error_msg></error>"}};
  EXPECT_THAT(invoke({"attach", project_.url}).errors, HasSubstr("not a BOINC project"));
  EXPECT_THAT(invoke({"attach", project_.url}).errors, HasSubstr("not a BOINC project"));
  EXPECT_THAT(invoke({"attach", project_.url + "elsewhere"}).errors, HasSubstr("HTTP status 404"));
  EXPECT_THAT(invoke({"attach", "ftp://project.invalid/"}).errors, HasSubstr("a project's address is"));
  EXPECT_THAT(invoke({"attach", project_.url, "--key-file", bin_.write("key", "two words")}).errors,
              HasSubstr("key: an account key is one word"));
  EXPECT_FALSE(std::filesystem::exists(bin_ / "data"));
  EXPECT_THAT(invoke({"status"}).errors, HasSubstr("not attached"));
  EXPECT_THAT(invoke({"attach", project_.url}).errors, HasSubstr("cannot create an account: closed"));
  EXPECT_THAT(invoke({"run"}).errors, HasSubstr("not attached"));
}

TEST_F(ClientCommands, AnotherProgramsFolderIsLeftAlone) {
  std::filesystem::create_directories(bin_ / "data/slots/0");
  EXPECT_THAT(invoke({"attach", project_.url}).errors, HasSubstr("another program's"));
}

TEST_F(ClientCommands, ADatabaseFromALaterReleaseOrADamagedOneIsRefused) {
  ASSERT_TRUE(invoke({"attach", project_.url}).status.succeeded());
  std::vector<std::string_view> later(client::migrations.begin(), client::migrations.end());
  later.emplace_back("ALTER TABLE project ADD COLUMN share REAL DEFAULT 100");
  EXPECT_EQ(open_database(bin_ / "data/client.db", later).execAndGet("SELECT share FROM project").getInt(),
            100);
  EXPECT_THAT(invoke({"run"}).errors, HasSubstr("written by a later Pulsegrid"));
  bin_.write("data/client.db", std::string(4096, 'x'));
  EXPECT_THAT(invoke({"status"}).errors, HasSubstr("client.db: cannot open: file is not a database"));
}

}  // namespace
}  // namespace pulsegrid::test
