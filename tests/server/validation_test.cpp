#include "server-stub/scheduling/picker.hpp"
#include "server-stub/validation/failures.hpp"
#include "server-stub/validation/review.hpp"
#include "tests/server/project_fixture.hpp"

namespace pulsegrid::server {
namespace {

using Validation = ProjectTest;

TEST_F(Validation, TwoAccountsMustAgree) {
  queue(1, {});
  compute("ann", result());
  auto anns_other_host = join("ann");
  EXPECT_THAT(refusal_for(anns_other_host), HasSubstr("second opinion from another account"));
  EXPECT_EQ(ask("SELECT state FROM work_units"), "awaiting");
  EXPECT_EQ(ask("SELECT sum(credit) FROM accounts"), "0.0");

  compute("bob", "% Another host's comments\n" + result(1, 1.0001));
  EXPECT_EQ(task_states(), "2 valid");
  EXPECT_EQ(ask("SELECT contents FROM results"), result());
  // 200 for a day at 1 GFLOP/s, and these took 10 s.
  EXPECT_EQ(ask("SELECT round(credit * 8640, 6) FROM accounts"), "200.0, 200.0");
}

TEST_F(Validation, AThirdResultBreaksATie) {
  queue(1, {});
  compute("ann", result(1, 1.01));
  compute("bob", result());
  compute("cat", result());
  EXPECT_EQ(task_states(), "1 invalid, 2 valid");
  EXPECT_EQ(ask("SELECT contents FROM results"), result());
  EXPECT_EQ(ask("SELECT name FROM accounts WHERE credit > 0"), "bob, cat");
  EXPECT_EQ(ask("SELECT contents FROM outputs"), result(1, 1.01)) << "the evidence is kept";
}

TEST_F(Validation, OneAccountCannotAgreeWithItselfOrBePaidTwice) {
  queue(1, {});
  auto ann = join("ann");
  const auto late = fetch(ann);
  now += week_s + 1;
  deliver(ann, fetch(ann), result());
  deliver(ann, late, result());
  EXPECT_EQ(task_states(), "2 returned");
  compute("bob", result());
  EXPECT_EQ(ask("SELECT round(credit * 8640, 6) FROM accounts"), "200.0, 200.0");
}

TEST_F(Validation, EverySeriesOfABundleMustAgree) {
  submit(project, search_of(2), {}, now);
  for (const auto& [user, second_seed] : {std::pair("ann", 9), {"bob", 2}, {"cat", 2}}) {
    auto volunteer = join(user);
    const auto task = fetch(volunteer);
    upload(upload_of(volunteer, task, result(second_seed), 1));
    deliver(volunteer, task, result(1));
  }
  EXPECT_EQ(task_states(), "1 invalid, 2 valid");
  EXPECT_THAT(database.column<std::string>("SELECT contents FROM results ORDER BY series_id"),
              ElementsAre(result(1), result(2)));
}

TEST_F(Validation, AResultThatTheWorkUnitCouldNotGiveIsInvalidEvenAtQuorumOne) {
  using Rows = std::vector<ResultRow>;
  const std::vector<std::pair<std::string, void (*)(Rows&)>> forgeries{
      {"not in the bank", [](Rows& rows) { rows[50].phase_rad += 1e-6; }},
      {"not on the frequency grid", [](Rows& rows) { rows[50].frequency_hz += 1e-9; }},
      {"outside the searched frequencies", [](Rows& rows) { rows[50].frequency_hz = 0; }},
      {"does not follow from its sigma", [](Rows& rows) { rows[0].score += 1; }},
      {"out of order", [](Rows& rows) { std::swap(rows[0], rows[9]); }},
      {"the same frequency", [](Rows& rows) { rows[50].frequency_hz = rows[0].frequency_hz; }}};
  queue(10);
  auto eve = join("eve");
  for (const auto& [problem, forge] : forgeries) {
    auto rows = load::made_up_rows(bank, 1);
    forge(rows);
    deliver(eve, fetch(eve), format_result({.rows = rows}));
    EXPECT_THAT(ask("SELECT problem FROM tasks ORDER BY id DESC LIMIT 1"), HasSubstr(problem));
  }
  EXPECT_EQ(task_states(), "6 invalid");
}

TEST_F(Validation, TemplatesAreKnownAsAResultPrintsThem) {
  const std::vector<Orbit> odd{{1e30F, 0, -0.0F}, {1e-6F, 1e-13F, -1e-13F}, {700, 0x1p-13F, -999'999.9F}};
  ResultFile file;
  for (const auto& orbit : odd)
    file.rows.push_back({1, orbit.period_s, orbit.radius_lt_s, orbit.phase_rad, 1, 1, 1});
  for (const auto& row : parse_result(format_result(file), "").rows) {
    EXPECT_TRUE(has_template(make_template_keys(odd), row)) << row.period_s;
  }
}

TEST_F(Validation, ResultsThatNeverAgreeAreSetAside) {
  queue(1, {});
  for (int i = 0; i < 2 + max_results_beyond_quorum; ++i) compute(fmt::format("user{}", i), result(i));
  EXPECT_EQ(ask("SELECT problem FROM work_units WHERE state = 'failed'"), "no 2 of its 5 results agree");
  EXPECT_EQ(ask("SELECT count(*) FROM results"), "0");
}

TEST_F(Validation, TheStoredFileIsBelievedAndNotTheReport) {
  queue(1);
  auto ann = join("ann");
  report_success(ann, fetch(ann));
  deliver(ann, fetch(ann), "100 700 0.1 1 50 20 1\n");
  EXPECT_EQ(task_states(), "2 failed");
  EXPECT_THAT(ask("SELECT problem FROM tasks ORDER BY id"),
              testing::ContainsRegex("not uploaded.*no %DONE% line"));
}

TEST_F(Validation, RepeatedAndUnknownReportsAreAcknowledgedAndChangeNothing) {
  queue(1);
  auto ann = join("ann");
  const auto task = fetch(ann);
  deliver(ann, task, result());
  report_success(ann, task);
  crash(ann, task);
  EXPECT_THAT(report_success(ann, "never_sent").acknowledged, ElementsAre("never_sent"));
  EXPECT_EQ(task_states(), "1 valid");
  EXPECT_EQ(ask("SELECT round(credit * 8640, 6) FROM hosts"), "200.0");
}

TEST_F(Validation, AWorkUnitThatKeepsFailingIsSetAsideWithItsReasons) {
  queue(1);
  auto ann = join("ann");
  for (int round = 0; round < max_failed_tasks / 2; ++round) {
    crash(ann, fetch(ann));
    crash(ann, fetch(ann));
    EXPECT_THAT(refusal_for(ann),
                HasSubstr(round + 1 < max_failed_tasks / 2 ? "wrong twice" : "no work is queued"));
    now += retry_pause_s;
  }
  EXPECT_THAT(ask("SELECT problem FROM work_units"),
              testing::ContainsRegex("^6 tasks failed: 6 x .*status 6"));
  EXPECT_EQ(queue(1).work_units_reopened, 1);
  crash(ann, fetch(ann));
  EXPECT_EQ(fetch(ann), "wu1_7");
}

TEST_F(Validation, AWorkUnitThatNeverComesBackIsSetAside) {
  queue(1);
  auto ann = join("ann");
  int sent = 0;
  for (; sent < 100 && !fetch(ann).empty(); ++sent) now += week_s + 1;
  EXPECT_EQ(sent, 1 + max_tasks_beyond_quorum);
  EXPECT_THAT(ask("SELECT problem FROM work_units"), EndsWith("17 x it missed its deadline"));
}

TEST_F(Validation, AFailuresLogGoesInTimeAndItsCountStays) {
  queue(1);
  auto ann = join("ann");
  crash(ann, fetch(ann), "the first");
  now += failure_memory_s;
  crash(ann, fetch(ann), "the second");
  EXPECT_EQ(ask("SELECT log FROM failures ORDER BY task_id"), "the first, the second");
  ++now;
  call(ann);
  EXPECT_EQ(ask("SELECT log FROM failures"), "the second");
  EXPECT_EQ(ask("SELECT failures FROM failure_groups"), "2");
}

TEST_F(Validation, CrashesAreGroupedByDriverEvenIfTheTaskRecovered) {
  const std::string log =
      "crash in the OpenCL driver (libcard.so): pulsegrid-app ended with signal 11 (Segmentation fault)\n"
      "  backend    opencl\n  #0  libcard.so+0x5b12e\n";
  queue(1);
  auto ann = join("ann", "ATI");
  crash(ann, fetch(ann), log);
  const auto task = fetch(ann);
  upload(upload_of(ann, task, result()));
  report(ann, {.name = task, .state = protocol::task_state::uploaded, .stderr_out = log});
  EXPECT_EQ(task_states(), "1 failed, 1 valid");
  EXPECT_THAT(
      ask("SELECT format('%d %d %s %s', failures, recovered, driver_version, signature) FROM failure_groups"),
      testing::MatchesRegex("2 1 3590.0 crash.*libcard.so[^,]*"));
}

}  // namespace
}  // namespace pulsegrid::server
