// Many tasks on two fake GPUs, while every program is killed and connections are cut.

#include <fcntl.h>
#include <sys/inotify.h>

#include <csignal>

#include "common/search/result_compare.hpp"
#include "common/text.hpp"
#include "tests/chain/chain_fixture.hpp"
#include "tests/chain/cutting_relay.hpp"
#include "tests/support/fake_driver/fake_drivers.hpp"
#include "tests/wrapper/fake_programs.hpp"

namespace pulsegrid {
namespace {

constexpr std::size_t ordeal_tasks = 100;
constexpr std::size_t tasks_between_kills = 4;

/// Counts how often each result is written. The app renames one into place when it finishes a series.
class OutputWatch {
 public:
  explicit OutputWatch(const std::filesystem::path& folder)
      : events_(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
    std::filesystem::create_directories(folder);
    EXPECT_GE(::inotify_add_watch(events_.get(), folder.c_str(), IN_MOVED_TO), 0);
  }

  const std::map<std::string, int>& writes() {
    alignas(inotify_event) std::array<char, 1 << 16> block;
    const ssize_t count = ::read(events_.get(), block.data(), block.size());
    for (ssize_t at = 0; at < count;) {
      const auto* const event = reinterpret_cast<const inotify_event*>(block.data() + at);
      if (std::string_view(event->name).starts_with("out_")) ++writes_[event->name];
      at += static_cast<ssize_t>(sizeof *event + event->len);
    }
    return writes_;
  }

 private:
  FileDescriptor events_;
  std::map<std::string, int> writes_;
};

/// A wrapper that this client started for a task; 0 if there is none just now.
pid_t searching_child_of(pid_t parent) {
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    std::string stat;
    std::getline(std::ifstream(entry.path() / "stat"), stat);
    const auto fields = split_words(std::string_view(stat).substr(stat.rfind(')') + 1));
    if (fields.size() < 2 || fields[1] != std::to_string(parent)) continue;
    std::string arguments;
    std::getline(std::ifstream(entry.path() / "cmdline"), arguments);
    if (arguments.find("result0.cand") != std::string::npos) return std::stoi(stat);
  }
  return 0;
}

class Ordeal : public ChainFixture {
 protected:
  void SetUp() override {
    drivers.install("nvidia", {.gpus = {{"First", 1}, {"Second", 2}}});
    succeed({"pulsegrid-server", "init", "project", "--url", relay.url()});
    std::vector<std::string> submit{"pulsegrid-server", "submit",      "project",  "--quorum", "1",
                                    "--bank",           "orbits.bank", "--bundle", "1"};
    std::vector<std::string> search{"pulsegrid-app", "--backend", "cpu", "-t", "orbits.bank"};
    for (std::size_t seed = 1; seed <= ordeal_tasks; ++seed) {
      const auto series = fmt::format("s{}.binary", seed);
      succeed({"pulsegrid", "simulate", series, "--seed", std::to_string(seed), "--samples",
               test::FakeDrivers::compiled_samples, "--bank", "orbits.bank", "--templates", "3"});
      submit.push_back(series);
      search.insert(search.end(), {"-i", series, "-o", series + ".expected"});
    }
    for (auto* command : {&submit, &search}) {
      std::ranges::copy(test::FakeDrivers::compiled_flags, std::back_inserter(*command));
      succeed(*command);
    }
    // The server announces the relay's address, so its own port is chosen here.
    const auto free_url = test::LoopbackListener({}).url();
    relay.target_port = std::stoi(free_url.substr(free_url.rfind(':') + 1));
    address = fmt::format("127.0.0.1:{}", relay.target_port.load());
    start_server();
    ASSERT_TRUE(test::eventually([this] {
      return test::run(scratch.path(), {"pulsegrid-client", "attach", relay.url(), "--data-dir", "ann"})
          .status.succeeded();
    }));
  }

  /// The whole log would bury the failure.
  void TearDown() override {
    if (!HasFailure()) return;
    const auto log = scratch.read("client.log");
    for (const auto line : split_lines(log)) {
      if (line.find(" info: ") == line.npos && line.find("partial file") == line.npos)
        fmt::print("{}\n", line);
    }
  }

  /// Any earlier client is killed first.
  void start_client() {
    client.reset();
    client = std::make_unique<Process>(
        Command{.arguments = {test::program("pulsegrid-client"), "run", "--data-dir", scratch / "ann"},
                .environment = drivers.environment(),
                .descriptors = {{STDERR_FILENO, client_log.get()}}});
  }

  void kill_a_wrapper() {
    EXPECT_TRUE(test::eventually([this] {
      const pid_t wrapper = searching_child_of(client->pid());
      return wrapper != 0 && ::kill(wrapper, SIGKILL) == 0;
    }));
  }

  nlohmann::json client_status() {
    return nlohmann::json::parse(succeed({"pulsegrid-client", "status", "--json", "--data-dir", "ann"}));
  }

  void expect_correct_results() {
    EXPECT_EQ(ask("status").at("tasks"), (nlohmann::json{{"valid", ordeal_tasks}}));
    const auto results = ask("results").at("results");
    EXPECT_EQ(results.size(), ordeal_tasks);
    for (const auto& result : results) {
      const auto expected = read_result(scratch / (result.at("series").get<std::string>() + ".expected"));
      const auto found = read_result(result.at("file").get<std::string>());
      EXPECT_THAT(compare_results(expected.rows, found.rows).differences, testing::IsEmpty()) << result;
      EXPECT_THAT(found.comments.at(0), testing::ContainsRegex("First|Second")) << result;
    }
  }

  /// GTEST_RANDOM_SEED=N gives other moments.
  unsigned seed_of_moments = GTEST_FLAG_GET(random_seed);
  test::FakeDrivers drivers;
  test::CuttingRelay relay{seed_of_moments, 400'000};
  FileDescriptor client_log{::open(scratch.write("client.log", "").c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)};
  std::unique_ptr<Process> client;
};

TEST_F(Ordeal, EveryTaskIsComputedOnceAndRight) {
  OutputWatch outputs(scratch / "ann/projects/1");
  std::mt19937 random(seed_of_moments);
  start_client();
  // The last kills leave enough tasks that a wrapper is sure to be found.
  for (std::size_t kill = 1; kill * tasks_between_kills < ordeal_tasks - 10; ++kill) {
    ASSERT_TRUE(test::eventually([&] { return outputs.writes().size() >= kill * tasks_between_kills; }))
        << client_status();
    std::this_thread::sleep_for(std::chrono::milliseconds(random() % 2 == 0 ? 0 : random() % 300));
    if (kill % 3 == 0) start_client();
    if (kill % 3 == 1) kill_a_wrapper();
    if (kill % 3 == 2) start_server();
  }
  ASSERT_TRUE(test::eventually([&] {
    return outputs.writes().size() >= ordeal_tasks && client_status().at("tasks").empty();
  })) << client_status();

  expect_correct_results();
  EXPECT_THAT(outputs.writes(),
              testing::AllOf(testing::SizeIs(ordeal_tasks), testing::Each(testing::Pair(testing::_, 1))));
  EXPECT_EQ(client_status().at("projects").at(0).at("tasks_succeeded"), ordeal_tasks);
  EXPECT_GT(drivers.count("nvidia", "open First"), 2U);
  EXPECT_GT(drivers.count("nvidia", "open Second"), 2U);
  EXPECT_GT(relay.cuts, 10);
  EXPECT_GT(relay.resumed_downloads, 0);
}

}  // namespace
}  // namespace pulsegrid
