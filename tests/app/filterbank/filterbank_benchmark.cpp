// Dedispersion of 1,024 8-bit channels to 256 DMs. The argument is the file's size in MiB; it is made in
// $TMPDIR.

#include <benchmark/benchmark.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

#include "app/filterbank/dedisperse.hpp"
#include "common/process.hpp"
#include "common/program.hpp"
#include "tests/app/filterbank/recording.hpp"

namespace pulsegrid {
namespace {

constexpr DmRange benchmark_range{.max_dm = 25.5, .step = 0.1, .downsampling = 1};

/// A file of noise, removed with this object along with the series made from it.
struct LargeFilterbank {
  explicit LargeFilterbank(std::int64_t mebibytes) {
    const test::Recording recording{.channels = 1024, .spectra = 16384, .sample_time_s = 64e-6, .bits = 8};
    const std::string samples = recording.samples();
    std::filesystem::create_directory(folder);
    std::ofstream file(path, std::ios::binary);
    file << recording.header();
    for (std::int64_t done = 0; done < mebibytes; done += 16) file << samples;
  }
  ~LargeFilterbank() {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  }

  std::filesystem::path folder =
      std::filesystem::temp_directory_path() / fmt::format("pulsegrid-benchmark-{}", ::getpid());
  std::filesystem::path path = folder / "noise.fil";
};

void count_work(benchmark::State& state, int whose_memory) {
  rusage usage{};
  ::getrusage(whose_memory, &usage);
  state.counters["peak_MB"] = static_cast<double>(usage.ru_maxrss) / 1024;
  // As direct summation would count them.
  state.counters["additions"] = {256 * static_cast<double>(state.range(0) << 20),
                                 benchmark::Counter::kIsIterationInvariantRate};
}

void dedispersion(benchmark::State& state) {
  const LargeFilterbank large(state.range(0));
  const FilterbankFile file(large.path);
  const Mask mask = make_mask(file, Masking::only_dead_channels);
  while (state.KeepRunning()) dedisperse_to_files(file, mask, plan_dms(file, benchmark_range), large.folder);
  count_work(state, RUSAGE_SELF);
}

void whole_prepare(benchmark::State& state) {
  const LargeFilterbank large(state.range(0));
  while (state.KeepRunning()) {
    const CapturedRun ended =
        run_and_capture({{sibling_program("pulsegrid"), "prepare", large.path, "--out", large.folder,
                          "--dm-max", "25.5", "--dm-step", "0.1", "--downsample", "1"}},
                        std::chrono::hours(1));
    if (!ended.status.succeeded()) return state.SkipWithError(ended.errors.c_str());
    state.counters["cpu_s"] = ended.status.cpu_time_s;
  }
  count_work(state, RUSAGE_CHILDREN);
}

void small_and_large(benchmark::internal::Benchmark* each) {
  each->Arg(64)->Arg(4096)->Iterations(1)->MeasureProcessCPUTime()->UseRealTime()->Unit(benchmark::kSecond);
}

BENCHMARK(dedispersion)->Apply(small_and_large);
BENCHMARK(whole_prepare)->Apply(small_and_large);

}  // namespace
}  // namespace pulsegrid

BENCHMARK_MAIN();
