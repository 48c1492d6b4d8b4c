#include "tests/benchmarks/whole_runs.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <numeric>
#include <thread>

#include "app/io/series_file.hpp"
#include "common/process.hpp"
#include "common/program.hpp"
#include "common/search/bank_file.hpp"
#include "common/stopwatch.hpp"
#include "tests/benchmarks/workload.hpp"

namespace pulsegrid::bench {
namespace {

namespace fs = std::filesystem;

struct WholeRun {
  double wall_s = 0;
  double cpu_s = 0;
  double peak_mb = 0;
};

class Scratch {
 public:
  Scratch() { fs::create_directory(path_); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }
  std::string operator/(const std::string& name) const { return path_ / name; }

 private:
  fs::path path_ = fs::temp_directory_path() / fmt::format("pulsegrid-benchmark-{}", ::getpid());
};

/// Not wait4's figure, which would count the memory that the child shared with us before its exec.
double peak_resident_mb(pid_t pid) {
  std::ifstream status(fmt::format("/proc/{}/status", pid));
  double kibibytes = 0;
  for (std::string word; status >> word;) {
    if (word == "VmHWM:") status >> kibibytes;
  }
  return kibibytes * 1024 / 1e6;
}

WholeRun run_once(const std::string& program, SearchFlags flags, const Scratch& scratch) {
  for (std::size_t series = 0; series < flags.inputs.size(); ++series) {
    flags.outputs.push_back(scratch / fmt::format("{}.cand", series));
    fs::remove(flags.outputs.back());
  }
  const std::string log = scratch / "log";
  const FileDescriptor log_file(::open(log.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
  Command command{.arguments = to_arguments(flags), .descriptors = {{STDERR_FILENO, log_file.get()}}};
  command.arguments.insert(command.arguments.begin(), sibling_program(program));

  WholeRun run;
  const Stopwatch stopwatch;
  Process process(command);
  for (; !process.poll(); std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
    run.peak_mb = std::max(run.peak_mb, peak_resident_mb(process.pid()));
  }
  run.wall_s = stopwatch.elapsed_s();
  const ExitStatus status = process.wait();
  if (!status.succeeded()) throw Error(ExitCode::failure, "{}: {}", program, read_file(log, 1 << 20));
  run.cpu_s = status.cpu_time_s;
  return run;
}

/// The middle of three runs, after one that warms the caches.
WholeRun run_warm(const std::string& program, const SearchFlags& flags, const Scratch& scratch) {
  run_once(program, flags, scratch);
  std::vector<WholeRun> runs(3);
  std::ranges::generate(runs, [&] { return run_once(program, flags, scratch); });
  std::ranges::sort(runs, {}, &WholeRun::wall_s);
  return runs[1];
}

/// Adds a pulsar a thousand times as strong as the noise peaks, in one of the bank's orbits.
std::string with_bright_pulsar(const SearchFlags& flags, const Scratch& scratch) {
  Series series = read_series(flags.inputs[0]);
  const auto count = static_cast<double>(series.samples.size());
  const double mean = std::reduce(series.samples.begin(), series.samples.end(), 0.0) / count;
  const double spread =
      std::sqrt(std::transform_reduce(series.samples.begin(), series.samples.end(), 0.0, std::plus{},
                                      [=](double x) { return (x - mean) * (x - mean); }) /
                count);
  const auto pulsar = simulate_series(
      {.samples = series.header.samples,
       .sample_time_s = series.header.sample_time_s,
       .pulsar = {
           .frequency_hz = 88.1, .orbit = read_bank(flags.bank).at(3000), .power = 5e4, .width = 0.05}});
  std::ranges::transform(series.samples, pulsar, series.samples.begin(),
                         [=](float x, float added) { return static_cast<float>(x + spread * added); });
  write_series(scratch / "bright.binary", series.header, series.samples);
  return scratch / "bright.binary";
}

WholeRun run_simulated(const std::string& backend, unsigned samples, unsigned templates) {
  const Scratch scratch;
  const Simulation simulation{.samples = samples, .sample_time_s = 64e-6};
  const SearchFlags flags{.inputs = {scratch / "series.binary"},
                          .bank = scratch / "orbits.bank",
                          .settings = {.max_frequency_hz = 400, .padding = 3},
                          .backend = backend};
  write_series(flags.inputs[0], {.sample_time_s = simulation.sample_time_s}, simulate_series(simulation));
  write_bank(flags.bank, simulate_bank(simulation, templates));
  return run_warm("pulsegrid-app", flags, scratch);
}

}  // namespace

void add_bundle_measurements() {
  add_measurement("bundle/8 series", [](benchmark::State& state) {
    const Scratch scratch;
    SearchFlags flags = palfa_flags();
    flags.backend = "opencl";
    const WholeRun one = run_warm("pulsegrid-wrapper", flags, scratch);
    const std::string bright_series = with_bright_pulsar(flags, scratch);
    flags.inputs.resize(8, flags.inputs[0]);
    const WholeRun quiet = run_warm("pulsegrid-wrapper", flags, scratch);
    flags.inputs.assign(8, bright_series);
    const WholeRun bright = run_warm("pulsegrid-wrapper", flags, scratch);
    state.counters = {{"one_series_s", one.wall_s},
                      {"one_series_cpu_s", one.cpu_s},
                      {"quiet_s", quiet.wall_s},
                      {"host_cores", quiet.cpu_s / quiet.wall_s},
                      {"bright_ratio", bright.wall_s / quiet.wall_s}};
    return quiet.wall_s;
  });
}

void add_scaling_measurements(const std::string& backend, unsigned samples, unsigned templates) {
  add_measurement("scaling/ten times", [=](benchmark::State& state) {
    const WholeRun base = run_simulated(backend, samples, templates);
    const WholeRun more_templates = run_simulated(backend, samples, 10 * templates);
    const WholeRun more_samples = run_simulated(backend, 10 * samples, templates);
    state.counters = {{"base_mb", base.peak_mb},
                      {"templates_time", more_templates.wall_s / base.wall_s},
                      {"templates_mb", more_templates.peak_mb},
                      {"samples_time", more_samples.wall_s / base.wall_s},
                      {"samples_mb", more_samples.peak_mb}};
    return base.wall_s;
  });
}

}  // namespace pulsegrid::bench
