// `status` and `results`, through the program.

#include "common/text.hpp"
#include "server-stub/views/formats.hpp"
#include "tests/server/views/survey_fixture.hpp"

namespace pulsegrid {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Reports : public SurveyFixture {
 protected:
  json results_with(std::vector<std::string> flags) {
    flags.insert(flags.begin(), {"pulsegrid-server", "results", "project", "--json"});
    return json::parse(succeed(flags));
  }
};

TEST_F(Reports, AnEmptyProjectSaysSo) {
  for (const char* command : {"status", "results"}) {
    EXPECT_THAT(succeed({"pulsegrid-server", command, "project"}), HasSubstr("No work has been submitted"));
    EXPECT_EQ(ask(command).at("batches"), json::array());
  }
  EXPECT_EQ(ask("results").at("candidates"), json::array());
}

TEST_F(Reports, StatusCountsAndExplains) {
  fill();
  change(R"(UPDATE work_units SET state = 'failed', problem = '6 tasks failed' WHERE id = 150;
            UPDATE hosts SET name = char(27) || '[2J' || x'ff', last_contact = last_contact + 5000 WHERE id = 3)");
  const auto status = ask("status");
  EXPECT_EQ(status.at("tasks"), (json{{"valid", 154}, {"failed", 6}}));
  const auto& batches = status.at("batches");
  EXPECT_EQ(batches.at(0).at("state"), "finished");
  EXPECT_EQ(batches.at(1).at("queued"), 220);
  EXPECT_NEAR(batches.at(1).at("time_left_s"), 220 * 30, 300);
  EXPECT_EQ(batches.at(2).at("time_left_s"), nullptr);
  EXPECT_EQ(status.at("hosts").size(), 24U);
  EXPECT_EQ(status.at("hosts").at(0).at("system"), "Linux Debian 12");
  EXPECT_EQ(status.at("failed_work_units").at(0).at("reasons"), json{"wu150_0: it ended with exit status 1"});

  const auto text = succeed({"pulsegrid-server", "status", "project", "--limit", "2"});
  EXPECT_THAT(text, HasSubstr("  3 ?[2J"));
  EXPECT_THAT(text, HasSubstr("and 22 more"));
  EXPECT_THAT(text, HasSubstr("wu150 (beam7_DM45.bin4 in galactic-plane): 6 tasks failed"));
}

TEST_F(Reports, APulsarIsOneCandidateAndHumIsFlagged) {
  fill();
  const auto candidates = results_with({"--batch", "pilot", "--top", "3"}).at("candidates");
  ASSERT_EQ(candidates.size(), 3U);
  EXPECT_EQ(candidates[0].at("frequency_hz"), 173.6875);
  EXPECT_EQ(candidates[0].at("series"), "beam0_DM50.bin4");
  EXPECT_GE(candidates[0].at("detections"), 20);
  EXPECT_EQ(candidates[1].at("flags"), (json{"mains", "dm0"}));
  EXPECT_EQ(candidates[2].at("is_significant"), false);
  EXPECT_EQ(ask("results").at("candidates").at(1).at("batch"), "galactic-plane");
  EXPECT_THAT(
      test::run(scratch.path(), {"pulsegrid-server", "results", "project", "--batch", "pliot"}).errors,
      HasSubstr("no batch named pliot"));
}

TEST_F(Reports, ReadingFewSeriesStillGetsPastABrightSource) {
  fill();
  const auto whole = results_with({"--batch", "pilot"});
  const auto part = results_with({"--batch", "pilot", "--depth", "2"});
  EXPECT_EQ(whole.at("batches").at(0).at("all_series_read"), true);
  EXPECT_EQ(part.at("batches").at(0).at("all_series_read"), false);
  for (const int rank : {0, 1}) {
    for (const char* name : {"frequency_hz", "significance", "flags", "series"}) {
      EXPECT_EQ(part.at("candidates").at(rank).at(name), whole.at("candidates").at(rank).at(name));
    }
  }
}

TEST_F(Reports, AnUnconfirmedResultIsRankedOnlyOnRequest) {
  fill();
  change(R"(UPDATE work_units SET state = 'awaiting' WHERE id = 200;
            INSERT INTO tasks (id, work_unit_id, number, account_id, host_id, resource, device_name, driver_version,
                               state, sent, deadline) VALUES (999, 200, 0, 1, 1, 'CPU', '', '', 'returned', 0, 0);
            INSERT INTO outputs VALUES (999, 0, '77 1000 0 0 900 320 1' || char(10) || '%DONE%'))");
  EXPECT_EQ(ask("results").at("candidates").at(0).at("frequency_hz"), 173.6875);
  EXPECT_THAT(succeed({"pulsegrid-server", "results", "project"}),
              HasSubstr("1 work unit awaiting a second opinion"));
  const auto best = results_with({"--unconfirmed"}).at("candidates").at(0);
  EXPECT_EQ(best.at("frequency_hz"), 77);
  EXPECT_EQ(best.at("validated"), false);
}

TEST_F(Reports, EachSeriesGetsItsFileAndALostOneComesBack) {
  fill();
  change("UPDATE series SET label = '../same'");
  results_with({"--no-files"});
  EXPECT_FALSE(std::filesystem::exists(scratch / "project/results"));
  const auto files = ask("results").at("results");
  ASSERT_EQ(files.size(), 160U);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch / "project/results/batch2"), {}), 120);
  const std::string file = files.at(10).at("file");
  EXPECT_THAT(file, testing::EndsWith("results/batch1/11_same.cand"));
  std::filesystem::remove(file);
  ask("results");
  EXPECT_EQ(read_result(file).rows.at(0).sigma, 260);
}

TEST_F(Reports, CsvHoldsNoFormula) {
  fill();
  change(R"(UPDATE series SET label = '=1+"1",2'; UPDATE batches SET name = '@pilot' WHERE id = 1)");
  const auto csv = succeed({"pulsegrid-server", "results", "project", "--csv", "--top", "2"});
  const auto lines = split_lines(csv);
  ASSERT_EQ(lines.size(), 5U);
  EXPECT_THAT(std::string(lines[1]), testing::StartsWith(R"("'@pilot",1,173.6875,)"));
  EXPECT_THAT(std::string(lines[1]), testing::EndsWith(R"(,"'=1+""1"",2",true)"));
  EXPECT_EQ(server::views::csv_cell(" -1;+2\r\n=3"), R"(" '-1;'+2??=3")");
  EXPECT_EQ(server::views::csv_cell("J1012+5307"), R"("J1012+5307")");
}

}  // namespace
}  // namespace pulsegrid
