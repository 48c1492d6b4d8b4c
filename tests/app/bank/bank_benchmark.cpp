// Banks from one template to several hundred thousand: their size, time, memory and measured coverage.

#include <sys/resource.h>

#include <ctime>

#include "app/bank/bank.hpp"
#include "app/search/parallel.hpp"
#include "common/stopwatch.hpp"
#include "tests/benchmarks/workload.hpp"

namespace pulsegrid::bench {
namespace {

double build_and_measure(benchmark::State& state, const BankRequest& request) {
  const std::clock_t start = std::clock();
  const Stopwatch building;
  const auto bank = build_bank(request, available_cores());
  const double time_s = building.elapsed_s();
  const double cpu_s = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  const Coverage coverage = measure_coverage(request.region, bank, 100'000, 1, available_cores());
  state.counters = {{"templates", static_cast<double>(bank.size())},
                    {"estimate", estimate_bank_size(request)},
                    {"cpu_s", cpu_s},
                    {"peak_mb", static_cast<double>(usage.ru_maxrss) / 1e3},
                    {"by_metric", coverage.by_metric.coverage(request.mismatch)},
                    {"by_period", coverage.by_period.coverage(request.mismatch)}};
  return time_s;
}

}  // namespace
}  // namespace pulsegrid::bench

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): measurements catch their own.
  using namespace pulsegrid;
  const auto add = [](const std::string& name, const BankRequest& request) {
    bench::add_measurement("bank/" + name, [request](benchmark::State& state) {
      return bench::build_and_measure(state, request);
    });
  };
  // Smallest first, as the peak of memory never falls.
  add("21s", {.region = {.duration_s = 21}});
  add("100s", {.region = {.duration_s = 100}});
  add("brp4", {});
  add("brp4_random",
      {.region = {.duration_s = 270, .max_period_s = 2700}, .mismatch = 0.2, .method = BankMethod::random});
  add("3000s_10hz", {.region = {.duration_s = 3000, .max_frequency_hz = 10}});
  add("450s", {.region = {.duration_s = 450}});
  return bench::run_measurements(argc, argv);
}
