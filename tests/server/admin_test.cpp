#include "tests/server/project_fixture.hpp"

namespace pulsegrid::server {
namespace {

using Admin = ProjectTest;

TEST_F(Admin, MistakesWithFoldersAreExplained) {
  const auto errors = [&](const std::vector<std::string>& arguments) {
    const auto run = test::run(scratch.path(), arguments);
    EXPECT_EQ(run.status.code, static_cast<int>(ExitCode::bad_input));
    return run.errors;
  };
  EXPECT_THAT(errors({"pulsegrid-server", "status", "nowhere"}), HasSubstr("nowhere: not a project"));
  EXPECT_THAT(errors({"pulsegrid-server", "init", "project", "--url", "http://127.0.0.1:1/"}),
              HasSubstr("already holds a project"));
  project.database.run("PRAGMA user_version = 999");
  EXPECT_THAT(errors({"pulsegrid-server", "results", "project"}), HasSubstr("version 999"));
}

TEST_F(Admin, OnlyItsOwnerCanReadTheDatabase) {
  using std::filesystem::perms;
  for (const char* name : {"project.db", "project.db-wal"}) {
    EXPECT_EQ(std::filesystem::status(project.folder / name).permissions(),
              perms::owner_read | perms::owner_write);
  }
}

TEST(Urls, AreCompletedOrRefused) {
  EXPECT_EQ(parse_project_url("http://lab.test").text(), "http://lab.test/");
  EXPECT_EQ(parse_project_url("https://lab.test/a/b").endpoint.port, 443);
  EXPECT_EQ(parse_project_url("http://[::1]:8080/a").text(), "http://[::1]:8080/a/");
  EXPECT_EQ(parse_project_url("http://[::1]").endpoint.host, "::1");
  for (const char* url :
       {"lab.test", "ftp://lab.test", "http://", "http://lab.test:99999", "http://a@lab.test",
        "http://lab.test/?x", "http://lab.test/../a", "http://lab.test/<b>"}) {
    EXPECT_THROW(parse_project_url(url), Error) << url;
  }
}

}  // namespace
}  // namespace pulsegrid::server
