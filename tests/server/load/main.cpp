// Times a real server under a crowd of hosts. docs/server-reference.md says what it measures.

#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <fstream>

#include "common/error.hpp"
#include "common/program.hpp"
#include "tests/server/load/crowd.hpp"
#include "tests/server/load/survey.hpp"
#include "tests/server/load/wire.hpp"

namespace pulsegrid::server::load {
namespace {

struct LoadOptions {
  std::string folder;
  std::size_t work_units = 1'000'000;
  std::size_t hosts = 10'000;
  std::size_t connections = 64;
  double time_s = 30;
};

double peak_memory_mb(pid_t pid) {
  std::ifstream status(fmt::format("/proc/{}/status", pid));
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  double kib = 0;
  status >> kib;
  return kib * 1024 / 1e6;
}

void print_times(std::string_view what, std::vector<float> times_s) {
  std::ranges::sort(times_s);
  const auto at = [&](std::size_t percent) { return 1e3 * times_s.at((times_s.size() - 1) * percent / 100); };
  fmt::print("{}: {}, median {:.1f} ms, 99% within {:.1f} ms, slowest {:.1f} ms\n", what, times_s.size(),
             at(50), at(99), at(100));
}

/// Loads the front page each second.
std::vector<float> watch_page(std::uint16_t port, double time_s) {
  std::vector<float> times_s;
  for (const Stopwatch watch; watch.elapsed_s() < time_s;
       std::this_thread::sleep_for(std::chrono::seconds(1))) {
    const Stopwatch page;
    Wire(port).exchange("GET /");
    times_s.push_back(static_cast<float>(page.elapsed_s()));
  }
  return times_s;
}

void measure(const LoadOptions& options) {
  const Stopwatch setup;
  const auto bank = made_up_bank(6662);
  const auto keys = create_survey(options.folder, bank, options.work_units, options.hosts / 2);
  fmt::print("Queued {} work units at quorum 2 in {:.1f} s\n", options.work_units, setup.elapsed_s());
  Project project(options.folder);
  const auto count_valid = [&] {
    return project.database.value<double>("SELECT tasks FROM task_counts WHERE state = 'valid'");
  };

  Crowd crowd(bank, keys, options.connections);
  const ServerProcess server(sibling_program("pulsegrid-server"), options.folder);
  crowd.port = server.port;
  // By then every host has joined, and results are validated as fast as they come.
  while (crowd.visits < 2 * options.hosts) {
    if (server.process->poll())
      throw Error(ExitCode::failure, "the server ended; see {}/log", options.folder);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }

  crowd.is_timed = true;
  const Stopwatch timed;
  const double valid_before = count_valid();
  const double cpu_before_s = server.process->cpu_time_s();
  const auto page_times_s = watch_page(server.port, options.time_s);
  const double valid = count_valid() - valid_before;
  const double elapsed_s = timed.elapsed_s();
  const double cpu_s = server.process->cpu_time_s() - cpu_before_s;
  const auto ledger = crowd.finish();

  fmt::print("Valid tasks: {:.0f} in {:.1f} s, {:.0f} a second\n", valid, elapsed_s, valid / elapsed_s);
  print_times("Calls", ledger.call_times_s);
  print_times("Page loads", page_times_s);
  fmt::print("Server: {:.2f} ms of CPU for each valid task, {:.0f} MB at its peak\n", 1e3 * cpu_s / valid,
             peak_memory_mb(server.process->pid()));
  if (!ledger.faults.empty() || ledger.broken_visits > 0) {
    throw Error(ExitCode::failure, "{} visits broke off, and {} answers were wrong. {}", ledger.broken_visits,
                ledger.faults.size(), ledger.faults.empty() ? "" : ledger.faults[0]);
  }
}

}  // namespace
}  // namespace pulsegrid::server::load

int main(int argc, char** argv) {
  pulsegrid::server::load::LoadOptions options;
  return pulsegrid::run_program(
      "benchmark-server", "Times pulsegrid-server under load", argc, argv, [&](CLI::App& app) {
        app.option_defaults()->always_capture_default();
        app.add_option("DIR", options.folder, "A folder for the project, which is left there")->required();
        app.add_option("--work-units", options.work_units, "Each needs two tasks")
            ->check(CLI::PositiveNumber);
        app.add_option("--hosts", options.hosts, "Two for each account")->check(CLI::Range(4, 1'000'000));
        app.add_option("--connections", options.connections, "Hosts that call at once")
            ->check(CLI::Range(1, 500));
        app.add_option("--seconds", options.time_s, "How long to measure")->check(CLI::PositiveNumber);
        app.footer("Example: benchmark-server /var/tmp/load --work-units 100000");
        app.callback([&] { pulsegrid::server::load::measure(options); });
      });
}
