// Debian's BOINC client against our server, with the signed bundle.

#include <cmath>
#include <regex>

#include "common/text.hpp"
#include "tests/chain/chain_fixture.hpp"
#include "tests/packaging/built_bundle.hpp"
#include "tests/packaging/stock_client.hpp"
#include "tests/support/fake_driver/fake_drivers.hpp"

namespace pulsegrid::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// A delay of no time, which the driver logs when a search launches a kernel.
const fake::Fault note_a_search{.action = fake::Action::delay};

class StockVolunteer : public ChainFixture {
 protected:
  void SetUp() override {
    if (const auto reason = StockClient::prepare(); !reason.empty()) GTEST_SKIP() << reason;
    succeed({"pulsegrid-server", "init", "project", "--url", url});
    start_server();
    std::filesystem::copy(built_bundle, scratch / "bundle");
    succeed({"pulsegrid-server", "make-key", "signing.key"});
    succeed({"pulsegrid-server", "sign", "bundle", "--key", "signing.key"});
    succeed({"pulsegrid-server", "publish", "project", "bundle"});
  }

  void TearDown() override {
    if (HasFailure() && stock)
      fmt::print("{}{}", stock->logs(), succeed({"pulsegrid-server", "status", "project"}));
  }

  void simulate(const std::string& samples, long templates) {
    succeed({"pulsegrid", "simulate", "pulsar.binary", "--samples", samples, "--bank", "orbits.bank",
             "--templates", std::to_string(templates)});
  }

  static std::vector<std::string> with_settings(std::vector<std::string> command) {
    command.insert(command.end(), FakeDrivers::compiled_flags.begin(), FakeDrivers::compiled_flags.end());
    return command;
  }

  /// One work unit, which needs two accounts to agree.
  void submit(const std::string& samples, long templates) {
    simulate(samples, templates);
    succeed(
        with_settings({"pulsegrid-server", "submit", "project", "pulsar.binary", "--bank", "orbits.bank"}));
  }

  /// So that a task outlasts the client's one-second polls on any machine.
  long templates_lasting(double cpu_time_s, const std::string& samples) {
    constexpr long trial_templates = 300;
    simulate(samples, trial_templates);
    const auto trial =
        run(scratch.path(), with_settings({"pulsegrid-app", "-i", "pulsar.binary", "-t", "orbits.bank", "-o",
                                           "trial.cand", "--backend", "cpu", "--threads", "1"}));
    std::filesystem::remove(scratch / "orbits.bank");
    return std::lround(trial_templates * cpu_time_s / trial.status.cpu_time_s);
  }

  void start_stock_client() {
    stock = std::make_unique<StockClient>(drivers.environment());
    stock->start();
    stock->tell({"--set_run_mode", "always"});
    stock->tell({"--set_gpu_mode", "always"});
  }

  void attach_with_new_account() {
    const auto answer = stock->ask({"--create_account", url, "ann@example.org", "a password", "Ann"});
    std::smatch key;
    ASSERT_TRUE(std::regex_search(answer, key, std::regex("account key: (\\w+)"))) << answer;
    stock->tell({"--project_attach", url, key[1]});
  }

  void attach_with_key() {
    const auto key =
        succeed({"pulsegrid-server", "add-account", "project", "bob@example.org", "--name", "Bob"});
    stock->tell({"--project_attach", url, std::string(trim(key))});
  }

  /// A suspend leaves the app in `suspended_state`.
  void suspend_resume_and_stop(char suspended_state) {
    ASSERT_TRUE(eventually([&] { return has_progressed(); }));
    stock->tell({"--set_run_mode", "never"});
    ASSERT_TRUE(eventually([&] { return stock->app_state() == suspended_state; }));
    stock->tell({"--set_run_mode", "always"});
    ASSERT_TRUE(eventually([&] { return stock->app_state() != suspended_state; }));
    stock->stop();
    ASSERT_TRUE(eventually([&] { return stock->app_state() == 0; }));
  }

  void restart_from_checkpoint() {
    stock->start();
    ASSERT_TRUE(stock->eventually_logs("resuming after template"));
  }

  [[nodiscard]] bool has_progressed() const {
    return stock->app_state() != 0 &&
           std::regex_search(stock->ask({"--get_tasks"}), std::regex("fraction done: 0\\.0*[1-9]"));
  }

  void expect_agreement_with_our_client() {
    ASSERT_TRUE(stock->eventually_logs("Reporting 1 completed"));
    ASSERT_TRUE(eventually([&] { return stock->ask({"--get_tasks"}).find("name:") == std::string::npos; }));
    stock->stop();
    EXPECT_THAT(stock->logs(), Not(HasSubstr("[error]")));
    succeed({"pulsegrid-client", "attach", url, "--data-dir", "ours"});
    scratch.write("ours/settings.toml", "pause_on_battery = false\n");
    succeed({"pulsegrid-client", "run", "--exit-when-idle", "--data-dir", "ours"});
    EXPECT_EQ(ask("status").at("tasks"), (nlohmann::json{{"valid", 2}}));
  }

  const std::string url = "http://127.0.0.1:8080/";
  FakeDrivers drivers;
  std::unique_ptr<StockClient> stock;
};

TEST_F(StockVolunteer, CreatesAnAccountAndFinishesACpuTaskThroughASuspendAndARestart) {
  submit("262144", templates_lasting(12, "262144"));
  start_stock_client();
  ASSERT_NO_FATAL_FAILURE(attach_with_new_account());
  ASSERT_NO_FATAL_FAILURE(suspend_resume_and_stop('T'));
  ASSERT_NO_FATAL_FAILURE(restart_from_checkpoint());
  expect_agreement_with_our_client();
}

TEST_F(StockVolunteer, JoinsByKeyAndFinishesAGpuTaskThroughASuspendAndARestart) {
  drivers.install(
      "card", {.faults = {{.action = fake::Action::delay, .lasting = true, .processes = 0, .factor = 0.05}}});
  submit(FakeDrivers::compiled_samples, 400);
  start_stock_client();
  attach_with_key();
  // BOINC ends a GPU task to suspend it.
  ASSERT_NO_FATAL_FAILURE(suspend_resume_and_stop(0));
  drivers.install("card", {.faults = {note_a_search}});
  ASSERT_NO_FATAL_FAILURE(restart_from_checkpoint());
  expect_agreement_with_our_client();
  EXPECT_EQ(drivers.count("card", "fault 0"), 1U);
}

class StockVolunteerWithGpu : public StockVolunteer, public testing::WithParamInterface<const char*> {};

TEST_P(StockVolunteerWithGpu, SearchesOnIt) {
  drivers.install("card", {.vendor = GetParam(), .faults = {note_a_search}});
  submit(FakeDrivers::compiled_samples, 10);
  start_stock_client();
  attach_with_key();
  expect_agreement_with_our_client();
  EXPECT_EQ(drivers.count("card", "fault 0"), 1U);
}

INSTANTIATE_TEST_SUITE_P(Vendor, StockVolunteerWithGpu, testing::Values("AMD", "Intel"),
                         [](const auto& vendor) { return vendor.param; });

}  // namespace
}  // namespace pulsegrid::test
