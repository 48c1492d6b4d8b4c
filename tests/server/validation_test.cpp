#include "server-stub/scheduling/dispatcher.hpp"
#include "server-stub/validation/lifecycle.hpp"
#include "server-stub/text_output.hpp"
#include "tests/server/project_fixture.hpp"

namespace pulsegrid::server {
namespace {

class Validation : public ProjectTest {
 protected:
  void compute(const std::string& user, const std::string& result) {
    auto volunteer = join(user);
    deliver(volunteer, fetch(volunteer), result);
  }
};

TEST_F(Validation, TwoAccountsMustAgree) {
  queue({"a.bin4"}, 2);
  compute("ann", result_at(100));
  auto anns_other_host = join("ann");
  EXPECT_THAT(call(anns_other_host, 1).messages.at(0).text, HasSubstr("second opinion from another account"));
  EXPECT_EQ(gather_status(project).batches.at(0).awaiting_second_opinion, 1);
  EXPECT_THAT(to_text(gather_results(project, 5)), HasSubstr("a.bin4  awaiting a second opinion"));

  compute("bob", "% Another host's comments\n" + result_at(100, 20.01));
  EXPECT_EQ(task_states(), "2 valid");
  const auto results = gather_results(project, 5).results;
  ASSERT_THAT(results, SizeIs(1));
  EXPECT_TRUE(results[0].validated);
  EXPECT_EQ(read_file(results[0].file, max_result_bytes), result_at(100));
}

TEST_F(Validation, AThirdResultBreaksATie) {
  queue({"a.bin4"}, 2);
  compute("ann", result_at(666));
  compute("bob", result_at(100));
  EXPECT_THAT(gather_results(project, 5).results, SizeIs(2));
  compute("cat", result_at(100));
  EXPECT_EQ(task_states(), "1 invalid, 2 valid");
  EXPECT_EQ(gather_results(project, 5).candidates.at(0).row.frequency_hz, 100);
}

TEST_F(Validation, OneAccountCannotAgreeWithItself) {
  queue({"a.bin4"}, 2);
  auto ann = join("ann");
  const auto late = fetch(ann);
  now += task_lifetime_s + 1;
  deliver(ann, fetch(ann), result_at(100));
  deliver(ann, late, result_at(100));
  EXPECT_EQ(task_states(), "2 returned");
}

TEST_F(Validation, ResultsThatNeverAgreeAreSetAside) {
  queue({"a.bin4"}, 2);
  for (int i = 0; i < 2 + max_results_beyond_quorum; ++i)
    compute(fmt::format("user{}", i), result_at(100 + i));
  EXPECT_EQ(gather_status(project).failed_work_units.at(0).problem, "no 2 of its 5 results agree");
  const auto results = gather_results(project, 5);
  EXPECT_THAT(results.candidates, IsEmpty());
  EXPECT_EQ(results.work_units_without_result, 1);
}

TEST_F(Validation, TheStoredFileIsBelievedAndNotTheReport) {
  queue({"a.bin4"});
  auto ann = join("ann");
  report_success(ann, fetch(ann));
  deliver(ann, fetch(ann), "100 700 0.1 1 50 20 1\n");
  const auto failures = gather_status(project).recent_failures;
  ASSERT_THAT(failures, SizeIs(2));
  EXPECT_THAT(failures[0].problem, HasSubstr("no %DONE% line"));
  EXPECT_THAT(failures[1].problem, HasSubstr("uploaded no result"));
  EXPECT_THAT(gather_results(project, 5).results, IsEmpty());
}

TEST_F(Validation, RepeatedAndUnknownReportsAreAcknowledgedAndChangeNothing) {
  queue({"a.bin4"});
  auto ann = join("ann");
  const auto task = fetch(ann);
  deliver(ann, task, result_at(100));
  deliver(ann, task, result_at(100));
  crash(ann, task);
  EXPECT_THAT(report_success(ann, "never_sent").acknowledged, ElementsAre("never_sent"));
  EXPECT_EQ(task_states(), "1 valid");
}

TEST_F(Validation, FailuresAreRetriedWithinBounds) {
  queue({"a.bin4"});
  auto ann = join("ann");
  for (int round = 0; round < max_failed_tasks / 2; ++round) {
    crash(ann, fetch(ann));
    crash(ann, fetch(ann));
    const auto* const reason = round + 1 < max_failed_tasks / 2 ? "went wrong twice" : "no work is queued";
    EXPECT_THAT(call(ann, 1).messages.at(0).text, HasSubstr(reason));
    now += retry_pause_s;
  }
  EXPECT_EQ(fetch(ann), "");
  EXPECT_EQ(gather_status(project).failed_work_units.at(0).problem, "6 tasks failed");
  EXPECT_EQ(queue({"a.bin4"}).added, 1);
  EXPECT_EQ(fetch(ann), "wu2_0");
}

TEST_F(Validation, AWorkUnitThatNeverComesBackIsSetAside) {
  queue({"a.bin4"});
  auto ann = join("ann");
  int sent = 0;
  for (; sent < 100 && !fetch(ann).empty(); ++sent) now += task_lifetime_s + 1;
  EXPECT_EQ(sent, 1 + max_tasks_beyond_quorum);
  EXPECT_EQ(gather_status(project).batches.at(0).failed, 1);
}

class Uploads : public ProjectTest {
 protected:
  void SetUp() override {
    queue({"a.bin4", "b.bin4"});
    task = fetch(ann);
    request = upload_of(ann, task, result_at(100));
  }

  Volunteer ann = join("ann");
  std::string task;
  protocol::UploadRequest request;
};

TEST_F(Uploads, NeedTheFilesOwnToken) {
  auto eve = join("eve");
  auto forged = upload_of(eve, fetch(eve), result_at(666));
  forged.name = request.name;
  EXPECT_EQ(upload(request), protocol::upload_status::ok);
  EXPECT_EQ(upload(forged), protocol::upload_status::give_up);
  forged.token.clear();
  EXPECT_EQ(upload(forged), protocol::upload_status::give_up);
  report_success(ann, task);
  EXPECT_EQ(gather_results(project, 1).candidates.at(0).row.frequency_hz, 100);
}

TEST_F(Uploads, StayWithinTheServersLimitWhateverTheyClaim) {
  auto large = upload_of(ann, task, std::string(max_result_bytes + 1, '%'));
  large.max_bytes *= 100;
  EXPECT_EQ(answer_upload_request(project, large).message,
            "A result may have 1048576 bytes, and this has 1048577");
}

TEST_F(Uploads, ThatAreCutOrDamagedAreAskedForAgain) {
  request.data[0] = '9';
  EXPECT_EQ(upload(request), protocol::upload_status::retry);
  request.md5.clear();
  request.data.pop_back();
  EXPECT_EQ(upload(request), protocol::upload_status::retry);
  EXPECT_EQ(answer_upload_request(project, {.name = request.name, .is_size_query = true}).file_bytes, 0U);
}

TEST_F(Uploads, CannotReplaceAReportedResult) {
  deliver(ann, task, result_at(100));
  EXPECT_EQ(upload(upload_of(ann, task, result_at(666))), protocol::upload_status::give_up);
  EXPECT_EQ(gather_results(project, 1).candidates.at(0).row.frequency_hz, 100);
}

}  // namespace
}  // namespace pulsegrid::server
