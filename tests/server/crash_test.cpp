// The real server under load, while it is killed, backed up and administered.

#include <random>

#include "tests/server/load/crowd.hpp"
#include "tests/server/load/wire.hpp"
#include "tests/server/project_fixture.hpp"

namespace pulsegrid::server {
namespace {

class UnderLoad : public testing::Test {
 protected:
  void await_visits(std::size_t count) const {
    const auto goal = crowd.visits + count;
    for (const Stopwatch wait; crowd.visits < goal;
         std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
      ASSERT_LT(wait.elapsed_s(), 120);
    }
  }

  static void expect_sound(Database& database) {
    EXPECT_EQ(database.value<std::string>("PRAGMA integrity_check"), "ok");
    const auto valid = database.value<double>("SELECT count(*) FROM tasks WHERE state = 'valid'");
    EXPECT_GT(valid, 0);
    // Ten templates of 1e9 operations, at 200 for a day of 1 GFLOP/s.
    const double earned = valid * 200 * 10 / day_s;
    for (const char* table : {"accounts", "hosts", "tasks"}) {
      EXPECT_NEAR(database.value<double>(fmt::format("SELECT sum(credit) FROM {}", table)), earned, 1e-6)
          << table;
    }
    EXPECT_EQ(database.value<int>("SELECT count(*) FROM results"),
              database.value<int>("SELECT count(*) FROM work_units WHERE state = 'done'"));
  }

  test::ScratchFolder scratch;
  std::string folder = scratch / "project";
  std::vector<Orbit> bank = load::made_up_bank(10);
  load::Crowd crowd{bank, load::create_survey(folder, bank, 10'000, 30), 6};
};

TEST_F(UnderLoad, FiftyKillsLoseNoAcknowledgedResultAndGrantNoCreditTwice) {
  std::mt19937 random(GTEST_FLAG_GET(random_seed));  // GTEST_RANDOM_SEED=N gives other moments.
  for (int kill = 0; kill < 50; ++kill) {
    // Nothing else has the database open, so each start recovers it from its log.
    const load::ServerProcess server(test::program("pulsegrid-server"), folder);
    crowd.port = server.port;
    await_visits(random() % 100);
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 5000));
    crowd.port = 0;
  }
  const auto ledger = crowd.finish();
  EXPECT_THAT(ledger.faults, IsEmpty());
  EXPECT_GT(ledger.broken_visits, 50) << "the kills must cut calls short";
  EXPECT_GT(ledger.reported.size(), 1000U);

  Project project(folder);
  std::map<std::string, std::string> states;
  auto rows = project.database.query("SELECT name, state FROM tasks");
  for (std::pair<std::string, std::string> task; rows.next(task.first, task.second);) states.insert(task);
  for (const auto& [task, outcome] : ledger.reported) {
    // A task whose acknowledged upload was lost would have failed.
    const char* const judged = outcome == load::Outcome::right ? "valid|returned" : "invalid|returned";
    EXPECT_THAT(states[task], testing::MatchesRegex(outcome == load::Outcome::crashed ? "failed" : judged))
        << task;
  }
  expect_sound(project.database);
}

TEST_F(UnderLoad, AdminCommandsWorkAndABackupCanBeServed) {
  const load::ServerProcess server(test::program("pulsegrid-server"), folder);
  crowd.port = server.port;
  await_visits(200);
  const auto admin = [&](const std::string& command, const std::string& argument) {
    return test::run(scratch.path(), {"pulsegrid-server", command, "project", argument});
  };
  EXPECT_TRUE(admin("backup", "copy/").status.succeeded());
  EXPECT_THAT(admin("backup", "copy").errors, HasSubstr("exists already"));
  EXPECT_THAT(admin("backup", "project/inputs/copy").errors, HasSubstr("outside the project"));
  EXPECT_TRUE(admin("pause", "part1").status.succeeded());
  EXPECT_TRUE(admin("resume", "part1").status.succeeded());
  await_visits(20);
  const auto ledger = crowd.finish();
  EXPECT_THAT(ledger.faults, IsEmpty());
  EXPECT_EQ(ledger.broken_visits, 0);

  Project copy(scratch / "copy");
  expect_sound(copy.database);
  using std::filesystem::perms;
  EXPECT_EQ(std::filesystem::status(copy.folder / "project.db").permissions(),
            perms::owner_read | perms::owner_write);
  const load::ServerProcess restored(test::program("pulsegrid-server"), scratch / "copy");
  const auto file = copy.database.value<std::string>("SELECT name FROM files JOIN banks ON file_id = id");
  EXPECT_THAT(
      file,
      StartsWith(sha256_hex(load::Wire(restored.port).exchange("GET /download/" + file)).substr(0, 32)));
}

}  // namespace
}  // namespace pulsegrid::server
