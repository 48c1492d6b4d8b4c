#include "server-stub/json_output.hpp"
#include "server-stub/text_output.hpp"
#include "tests/server/project_fixture.hpp"

namespace pulsegrid::server {
namespace {

using Admin = ProjectTest;

TEST_F(Admin, OneBadSeriesStopsTheWholeSubmission) {
  const Submission submission{.series = {scratch.write("good.bin4", "1"), "bad.bin4"},
                              .bank = scratch.write("b", "2")};
  const auto describe = [&](const Submission&, const std::string& series) {
    if (series == "bad.bin4") throw Error(ExitCode::bad_input, "truncated");
    return needs;
  };
  EXPECT_EQ(test::error_message(ExitCode::bad_input, [&] { submit(project, submission, describe, now); }),
            "truncated");
  EXPECT_THAT(gather_status(project).batches, IsEmpty());
  EXPECT_FALSE(std::filesystem::exists(project.folder / "inputs"));
}

TEST_F(Admin, SubmitSaysWhenTheQuorumNeedsMoreAccounts) {
  join("ann");
  EXPECT_THAT(to_text(queue({"a.bin4"}, 2)),
              HasSubstr("2 different accounts, and this project has 1 account."));
  EXPECT_THAT(to_text(queue({"b.bin4"}, 1)), Not(HasSubstr("accounts")));
  join("bob");
  EXPECT_THAT(to_text(queue({"c.bin4"}, 2)), Not(HasSubstr("accounts")));
}

TEST_F(Admin, SubmittingAgainAddsNoWorkButCanLowerTheQuorum) {
  queue({"a.bin4"}, 2);
  auto ann = join("ann");
  deliver(ann, fetch(ann), result_at(100));
  const auto receipt = queue({"a.bin4", "b.bin4"}, 1);
  EXPECT_EQ(receipt.batch_id, 1);
  EXPECT_EQ(receipt.added, 1);
  EXPECT_EQ(receipt.already_open, 1);
  EXPECT_EQ(task_states(), "1 valid");
  EXPECT_EQ(queue({"a.bin4"}).already_done, 1);
}

TEST_F(Admin, CandidatesAreRankedAcrossSeries) {
  queue({"a.bin4", "b.bin4", "c.bin4", "d.bin4", "e.bin4"});
  auto ann = join("ann");
  for (const double score : {5, 50, 20}) deliver(ann, fetch(ann), result_at(100, score));
  fetch(ann);
  const auto results = gather_results(project, 2);
  ASSERT_THAT(results.candidates, SizeIs(2));
  EXPECT_EQ(results.results.at(results.candidates[0].result).series, "b.bin4");
  EXPECT_EQ(results.results.at(results.candidates[1].result).series, "c.bin4");
  EXPECT_EQ(results.work_units_without_result, 2);
  const auto batch = gather_status(project).batches.at(0);
  EXPECT_EQ(std::tuple(batch.queued, batch.running, batch.done), std::tuple(1, 1, 3));
}

TEST_F(Admin, ADamagedResultFileIsWrittenAgain) {
  queue({"a.bin4"});
  auto ann = join("ann");
  deliver(ann, fetch(ann), result_at(100));
  write_file_atomically(gather_results(project, 1).results.at(0).file, result_at(666));
  EXPECT_EQ(read_result(gather_results(project, 1).results.at(0).file).rows.at(0).frequency_hz, 100);
}

TEST_F(Admin, AHostsTextCannotDriveTheTerminal) {
  queue({"a.bin4"});
  auto eve = join("eve");
  eve.request.host.domain_name = "\x1b[2Jhost\xff";
  crash(eve, fetch(eve), "\x1b]0;title\x07 device lost");
  const auto status = gather_status(project);
  for (const auto& text : {to_text(status), to_json_text(status)}) {
    EXPECT_THAT(text, HasSubstr("device lost"));
    EXPECT_THAT(text, Not(HasSubstr("\x1b")));
  }
}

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
