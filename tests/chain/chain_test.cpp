// The real programs together: submit, client, wrapper, app, upload, validation.

#include <csignal>

#include "common/search/result_file.hpp"
#include "tests/chain/chain_fixture.hpp"

namespace pulsegrid {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Chain : public ChainFixture {
 protected:
  void SetUp() override {
    succeed({"pulsegrid-server", "init", "project", "--url", "http://127.0.0.1:0/"});
    injected = json::parse(succeed(
        {"pulsegrid", "simulate", "pulsar.binary", "--bank", "orbits.bank", "--templates", "12", "--json"}));
    start_server();
  }

  void volunteer(const std::string& folder) {
    succeed({"pulsegrid-client", "attach", "http://" + address, "--data-dir", folder});
    succeed({"pulsegrid-client", "run", "--exit-when-idle", "--data-dir", folder});
  }

  void expect_injected_pulsar(const json& candidate) {
    const double bin_hz =
        1 / (injected.at("samples").get<double>() * injected.at("sample_time_s").get<double>());
    EXPECT_NEAR(candidate.at("frequency_hz"), injected.at("frequency_hz"), bin_hz);
    for (const char* name : {"period_s", "radius_lt_s", "phase_rad"}) {
      EXPECT_NEAR(candidate.at(name), injected.at(name), 1e-4) << name;
    }
  }

  json injected;
};

TEST_F(Chain, TheStoredResultIsTheAppsAndHoldsTheInjectedPulsar) {
  succeed({"pulsegrid", "simulate", "noise.bin4", "--power", "0", "--seed", "2"});
  scratch.write("mains.zap", "59.9 60.1\n");
  succeed({"pulsegrid-server", "submit", "project", "--bank", "orbits.bank", "--zap", "mains.zap", "-P",
           "1.5", "-f", "300", "--quorum", "1", "noise.bin4", "pulsar.binary"});
  volunteer("ann");

  const auto found = ask("results");
  ASSERT_EQ(found.at("results").size(), 2U) << ask("status").dump(2);
  const auto& best = found.at("candidates").at(0);
  expect_injected_pulsar(best);
  EXPECT_EQ(best.at("series"), "pulsar.binary");
  EXPECT_EQ(best.at("validated"), true);

  succeed({"pulsegrid-app", "-i", "pulsar.binary", "-o", "direct.cand", "-t", "orbits.bank", "-l",
           "mains.zap", "-P", "1.5", "-f", "300"});
  const auto stored = read_result(best.at("file").get<std::string>());
  EXPECT_EQ(stored.rows, read_result(scratch / "direct.cand").rows);

  server->send_signal(SIGTERM);
  EXPECT_TRUE(server->wait().succeeded());
}

TEST_F(Chain, ASlicedBankGivesTheUnslicedResult) {
  EXPECT_THAT(succeed({"pulsegrid-server", "submit", "project", "--bank", "orbits.bank", "--quorum", "1",
                       "-A", "1", "--task-minutes", "1e-5", "pulsar.binary"}),
              testing::ContainsRegex("as [2-9] work units"));
  volunteer("ann");
  succeed({"pulsegrid-app", "-i", "pulsar.binary", "-o", "direct.cand", "-t", "orbits.bank", "-A", "1"});
  EXPECT_EQ(read_result(ask("results").at("results").at(0).at("file").get<std::string>()).rows,
            read_result(scratch / "direct.cand").rows);
}

TEST_F(Chain, ASecondAccountConfirmsAResultThatOutlivedAKilledServer) {
  EXPECT_THAT(succeed({"pulsegrid-server", "submit", "project", "--bank", "orbits.bank", "pulsar.binary"}),
              HasSubstr("2 different accounts"));
  volunteer("ann");
  start_server();
  EXPECT_THAT(succeed({"pulsegrid-server", "results", "project"}), HasSubstr("awaiting a second opinion"));
  volunteer("bob");
  EXPECT_EQ(ask("status").at("tasks"), (json{{"valid", 2}}));
  expect_injected_pulsar(ask("results").at("candidates").at(0));
}

TEST_F(Chain, SubmitPassesOnTheAppsComplaintAndQueuesNothing) {
  scratch.write("cut.binary", scratch.read("pulsar.binary").substr(0, 5000));
  const auto run = test::run(scratch.path(), {"pulsegrid-server", "submit", "project", "--bank",
                                              "orbits.bank", "pulsar.binary", "cut.binary"});
  EXPECT_EQ(run.status.code, static_cast<int>(ExitCode::bad_input));
  EXPECT_THAT(run.errors, HasSubstr("cut.binary: "));
  EXPECT_TRUE(ask("status").at("batches").empty());
}

}  // namespace
}  // namespace pulsegrid
