#include <nlohmann/json.hpp>

#include <csignal>

#include "client/store/schema.hpp"
#include "common/sqlite/database.hpp"
#include "common/text.hpp"
#include "tests/client/fake_project.hpp"
#include "tests/support/loopback_server.hpp"
#include "tests/wrapper/fake_programs.hpp"

namespace pulsegrid::test {
namespace {

using ::testing::HasSubstr;

/// The real client, between a fake project and a scripted wrapper.
class ClientCommands : public ::testing::Test {
 protected:
  ClientCommands() {
    project_.url = server_.url();
    // Its first run lasts until it is ended; the next finds the checkpoint and finishes.
    bin_.write("devices", nlohmann::json(DeviceList{.problem = "no loader"}).dump());
    write_script(bin_, "pulsegrid-wrapper", R"sh(
      [ "$1" = doctor ] && exec cat "$(dirname "$0")/devices"
      if [ -e pulsegrid_checkpoint ]; then
        echo resumed > "$(sed 's/<[^>]*>//g' result)"
        exec echo 0 > boinc_finish_called
      fi
      touch pulsegrid_checkpoint
      printf '\1<fraction_done>0.25</fraction_done>' | dd of=boinc_mmap_file bs=64 seek=80 conv=notrunc
      echo $$ > "$(dirname "$0")/pid"
      until grep -qa quit boinc_mmap_file; do sleep 0.02; done)sh");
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

TEST_F(ClientCommands, ARunningClientCanBeAttachedPausedResumedAndDetached) {
  project_.replies = {project_.work({"a"})};
  const Process daemon(command({"run"}));
  ASSERT_TRUE(eventually(
      [this] { return invoke({"status"}).output.find("there is no project") != std::string::npos; }));
  EXPECT_THAT(invoke({"attach", project_.url, "--share", "30"}).output, HasSubstr("Attached to Fake"));
  const pid_t wrapper = await_pid(bin_ / "pid");
  EXPECT_EQ(status()["projects"][0]["share"], 30);

  EXPECT_THAT(invoke({"pause"}).output, HasSubstr("Paused"));
  EXPECT_EQ(process_state(wrapper), 'Z');
  EXPECT_THAT(invoke({"status"}).output, HasSubstr("idle [client]: you paused the client"));
  EXPECT_THAT(invoke({"doctor"}).output, HasSubstr("GPU: no loader"));
  EXPECT_EQ(invoke({"resume"}).output, "Resumed.\n");
  EXPECT_TRUE(eventually([this] { return status()["projects"][0]["tasks_succeeded"] == 1; }));

  EXPECT_THAT(invoke({"detach", "http://other.invalid"}).errors,
              HasSubstr("not attached to http://other.invalid/"));
  EXPECT_EQ(invoke({"detach", project_.url}).output, "Detached from Fake.\n");
  EXPECT_TRUE(status()["projects"].empty());
  EXPECT_EQ(std::filesystem::status(bin_ / "data/control.sock").permissions(), std::filesystem::perms(0600));
}

TEST_F(ClientCommands, APauseAndADetachNeedNoRunningClient) {
  ASSERT_TRUE(invoke({"attach", project_.url}).status.succeeded());
  ASSERT_TRUE(invoke({"pause"}).status.succeeded());
  EXPECT_THAT(invoke({"status"}).output, HasSubstr("It is paused."));
  EXPECT_EQ(invoke({"detach", project_.url}).output, "Detached from Fake.\n");
  EXPECT_FALSE(std::filesystem::exists(bin_ / "data/keys/1.key"));
}

TEST_F(ClientCommands, TheLiveViewRepeats) {
  ASSERT_TRUE(invoke({"attach", project_.url}).status.succeeded());
  const auto script =
      write_script(bin_, "watch", "./pulsegrid-client status --watch --json --data-dir data | head -n 2");
  const auto run = run_and_capture({.arguments = {script}, .folder = bin_.path()}, std::chrono::minutes(5));
  ASSERT_EQ(split_lines(run.output).size(), 2U);
  EXPECT_EQ(nlohmann::json::parse(split_lines(run.output)[1]), status());
}

TEST_F(ClientCommands, ItDoesNotStartOnMistakenSettings) {
  ASSERT_TRUE(invoke({"attach", project_.url}).status.succeeded());
  bin_.write("data/settings.toml", "\n[gpu]\npercent = 'half'");
  EXPECT_THAT(invoke({"run"}).errors, HasSubstr("settings.toml:3: percent must be"));
}

TEST_F(ClientCommands, APasswordOpensAnAccountOrElseCreatesOne) {
  project_.faults["lookup_account.php"] = {
      {"<error><error_num>-206</error_num><error_msg>wrong password</error_msg></error>"},
      {"<error><error_num>-136</error_num></error>"}};
  const std::vector<std::string> attach{"attach",          project_.url,
                                        "--email",         "a@example.org",
                                        "--password-file", bin_.write("password", "two words\n")};
  EXPECT_THAT(invoke(attach).errors, HasSubstr("cannot log in: wrong password"));
  EXPECT_THAT(invoke(attach).output, HasSubstr("Created an account."));
  EXPECT_THAT(invoke(attach).output, ::testing::StartsWith("Attached"));
  EXPECT_EQ(bin_.read("data/keys/1.key"), "found\n");
}

TEST_F(ClientCommands, AProxyInTheEnvironmentIsUsed) {
  std::string asked;
  LoopbackServer proxy([&](const auto& address, const auto& /*body*/) {
    asked = address;
    return LoopbackServer::response(418, "");
  });
  auto attach = command({"attach", "http://project.invalid/page/"});
  attach.environment = {{"http_proxy", proxy.url()}, {"no_proxy", ""}, {"NO_PROXY", ""}};
  EXPECT_THAT(run_and_capture(attach, std::chrono::minutes(5)).errors, HasSubstr("HTTP status 418"));
  proxy.stop();
  EXPECT_THAT(asked, ::testing::EndsWith("://project.invalid/page/"));
}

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
  EXPECT_THAT(invoke({"run", "--exit-when-idle"}).errors, HasSubstr("not attached"));
}

TEST_F(ClientCommands, AnotherProgramsFolderIsLeftAlone) {
  std::filesystem::create_directories(bin_ / "data/slots/0");
  EXPECT_THAT(invoke({"attach", project_.url}).errors, HasSubstr("another program's"));
}

TEST_F(ClientCommands, ABusyDatabaseIsNotCalledBadInput) {
  SQLite::Database other(bin_ / "busy.db", SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
  other.exec("CREATE TABLE a (b); BEGIN IMMEDIATE");
  EXPECT_THAT(error_message(ExitCode::failure, [&] { open_database(bin_ / "busy.db", {}); }),
              HasSubstr("busy.db: cannot open: database is locked"));
}

TEST_F(ClientCommands, ADatabaseFromALaterReleaseOrADamagedOneIsRefused) {
  ASSERT_TRUE(invoke({"attach", project_.url}).status.succeeded());
  std::vector<std::string_view> later(client::migrations.begin(), client::migrations.end());
  later.emplace_back("ALTER TABLE project ADD COLUMN credit REAL DEFAULT 100");
  EXPECT_EQ(open_database(bin_ / "data/client.db", later).execAndGet("SELECT credit FROM project").getInt(),
            100);
  EXPECT_THAT(invoke({"run"}).errors, HasSubstr("written by a later Pulsegrid"));
  bin_.write("data/client.db", std::string(4096, 'x'));
  EXPECT_THAT(invoke({"status"}).errors, HasSubstr("client.db: cannot open: file is not a database"));
}

}  // namespace
}  // namespace pulsegrid::test
