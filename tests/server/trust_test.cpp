// Quotas, spot checks and bans.

#include "server-stub/volunteers/bans.hpp"
#include "server-stub/volunteers/standing.hpp"
#include "tests/server/project_fixture.hpp"

namespace pulsegrid::server {
namespace {

class Trust : public ProjectTest {
 protected:
  /// The volunteer computes a work unit, and the checker does too if asked. Returns whether it was.
  bool was_replicated(Volunteer& volunteer, Volunteer& checker, std::uint64_t seed = 1) {
    const auto task = fetch(volunteer);
    deliver(volunteer, task, result(seed));
    if (ask("SELECT id FROM work_units WHERE state = 'awaiting'").empty()) return false;
    deliver(checker, fetch(checker), result());
    return true;
  }
};

TEST_F(Trust, ABrokenHostWastesOnlyItsQuotaEachDay) {
  queue(100);
  auto ann = join("ann", "ATI");
  const auto waste = [&] {
    int count = 0;
    for (std::string task; !(task = fetch(ann)).empty(); ++count) crash(ann, task);
    return count;
  };
  EXPECT_EQ(waste(), 8);
  EXPECT_THAT(refusal_for(ann),
              HasSubstr("quota: allows 8 tasks that have not proved valid, has 0 unfinished or "
                        "unconfirmed and 8 wasted"));
  now += day_s;
  EXPECT_EQ(waste(), 8);
  card.driver_version = "mended";
  ann.request.coprocs[0].opencl = card;
  EXPECT_NE(fetch(ann), "");
}

TEST_F(Trust, UnconfirmedResultsCountAgainstTheQuota) {
  queue(100, {.quorum = 2});
  auto ann = join("ann");
  for (const auto& task : call(ann, 30).tasks) deliver(ann, task.name, format_result({}));
  EXPECT_EQ(task_states(), "8 returned");
  EXPECT_THAT(refusal_for(ann), HasSubstr("has 8 unfinished or unconfirmed"));
}

TEST_F(Trust, AQuotaDoublesWhenAllItsTasksAreValid) {
  queue(100);
  auto ann = join("ann");
  for (const auto& task : call(ann, 30).tasks) deliver(ann, task.name, result());
  EXPECT_THAT(call(ann, 30).tasks, SizeIs(16));
}

TEST_F(Trust, EveryResultIsReplicatedByDefault) {
  queue(40, {});
  auto ann = join("ann");
  auto bob = join("bob");
  for (int i = 0; i < 40; ++i) ASSERT_TRUE(was_replicated(ann, bob));
}

TEST_F(Trust, AProvenHostIsOnlySpotCheckedUntilItIsCaughtOut) {
  database.run("UPDATE project SET secret = ?", project.secret = "the same on every run");
  queue(400, {.spot_check = 0.1});
  auto ann = join("ann");
  auto bob = join("bob");
  for (int i = 0; i < proven_streak; ++i) ASSERT_TRUE(was_replicated(ann, bob));
  int checks = 0;
  for (int i = 0; i < 200; ++i) checks += was_replicated(ann, bob) ? 1 : 0;
  EXPECT_NEAR(checks, 20, 12) << "three standard deviations";

  while (!was_replicated(ann, bob, 2)) {
  }
  compute("cat", result());
  EXPECT_THAT(task_states(), StartsWith("1 invalid"));
  for (int i = 0; i < proven_streak; ++i) ASSERT_TRUE(was_replicated(ann, bob));
}

TEST_F(Trust, ALateResultFromABannedDriverDoesNotCount) {
  queue(1);
  auto eve = join("eve", "ATI");
  const auto task = fetch(eve);
  EXPECT_EQ(upload(upload_of(eve, task, result())).status, protocol::upload_status::ok);
  now += 2 * week_s;
  call(eve);
  ban(database, {"driver", "3590.0"}, "it lies", now);
  report_success(eve, task);
  EXPECT_EQ(task_states(), "1 expired");
  EXPECT_EQ(ask("SELECT count(*) FROM results"), "0");
}

TEST_F(Trust, ALateResultFromABannedHostOrAccountDoesNotCount) {
  queue(1);
  auto eve = join("eve");
  const auto task = fetch(eve);
  const auto file = upload_of(eve, task, result());
  now += 2 * week_s;
  call(eve);
  EXPECT_EQ(upload(file).status, protocol::upload_status::ok);
  ban(database, {"account", "1"}, "it lies", now);
  EXPECT_EQ(upload(file).status, protocol::upload_status::give_up);
  lift_ban(database, {"account", "1"});

  ban(database, {"host", "1"}, "it lies", now);
  EXPECT_EQ(upload(file).status, protocol::upload_status::give_up);
  auto under_a_new_id = join("eve");
  report_success(under_a_new_id, task);
  EXPECT_EQ(task_states(), "1 expired");
}

TEST_F(Trust, ABanTakesBackTasksAndSaysWhy) {
  for (const BanSubject& subject : {BanSubject{"driver", "3590.0"}, {"host", "2"}, {"account", "3"}}) {
    queue(2, {.quorum = 2}, subject.kind);
    auto eve = join(subject.kind, "ATI");
    const auto tasks = call(eve, 2).tasks;
    deliver(eve, tasks.at(0).name, result());
    EXPECT_EQ(ban(database, subject, "it lies", now), 2) << subject.kind;
    EXPECT_THAT(call(eve).aborted, ElementsAre(tasks.at(1).name));
    EXPECT_THAT(refusal_for(eve), EndsWith("is banned: it lies"));
    lift_ban(database, subject);
    EXPECT_NE(fetch(eve), "");
    cancel_batch(database, find_batch(database, subject.kind), now);
  }
  EXPECT_THAT(test::error_message(ExitCode::bad_input,
                                  [&] {
                                    ban(database, {"host", "02"}, "", now);
                                  }),
              HasSubstr("no host has the id 02"));
}

}  // namespace
}  // namespace pulsegrid::server
