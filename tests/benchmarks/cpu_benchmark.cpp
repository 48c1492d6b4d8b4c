// The cpu backend's whole template beside FFTW's bare real transform of the same length.

#include <fftw3.h>

#include <algorithm>
#include <memory>

#include "app/cpu/cpu_backend.hpp"
#include "tests/benchmarks/whole_runs.hpp"
#include "tests/benchmarks/workload.hpp"

namespace pulsegrid::bench {
namespace {

/// On one thread, with the FFTW_ESTIMATE plan, since that is the one that repeats.
double fftw_seconds(const Observation& observation) {
  const Shape& shape = observation.shape;
  const std::unique_ptr<float, decltype(&fftwf_free)> series(fftwf_alloc_real(shape.padded), fftwf_free);
  const std::unique_ptr<fftwf_complex, decltype(&fftwf_free)> bins(fftwf_alloc_complex(shape.bins()),
                                                                   fftwf_free);
  std::fill(std::ranges::copy(observation.samples, series.get()).out, series.get() + shape.padded, 0.0F);
  fftwf_init_threads();
  fftwf_plan_with_nthreads(1);
  const std::unique_ptr<fftwf_plan_s, decltype(&fftwf_destroy_plan)> plan(
      fftwf_plan_dft_r2c_1d(static_cast<int>(shape.padded), series.get(), bins.get(), FFTW_ESTIMATE),
      fftwf_destroy_plan);
  return median_seconds(7, [&] { fftwf_execute(plan.get()); });
}

double one_thread_beside_fftw(benchmark::State& state, const Workload& workload) {
  const auto backend = make_cpu_backend(1);
  backend->load(workload.observation);
  const double ours_s = seconds_per_template(*backend, workload, 5);
  const double baseline_s = fftw_seconds(workload.observation);
  state.counters = {{"fftw_ms", baseline_s * 1e3}, {"ratio", ours_s / baseline_s}};
  return ours_s;
}

double palfa_beside_fftw(benchmark::State& state) {
  Workload workload = palfa_workload();
  workload.bank.resize(40);
  const double one_thread_s = one_thread_beside_fftw(state, workload);
  const auto backend = make_cpu_backend(2);
  const double whitening_s = median_seconds(5, [&] { backend->load(workload.observation); });
  state.counters["whitening_ratio"] = whitening_s * 1e3 / state.counters["fftw_ms"];
  state.counters["two_threads"] = seconds_per_template(*backend, workload, 5) / one_thread_s;
  return one_thread_s;
}

}  // namespace
}  // namespace pulsegrid::bench

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): measurements catch their own.
  using namespace pulsegrid::bench;
  add_measurement("template/palfa", palfa_beside_fftw);
  for (const RandomShape shape : random_shapes(12, 16, 25)) {
    add_measurement("template/" + shape.name(), [shape](benchmark::State& state) {
      const auto templates = static_cast<std::size_t>(4 + 1e8 / shape.samples / shape.padding);
      return one_thread_beside_fftw(state, noise_workload(shape.samples, shape.padding, templates));
    });
  }
  add_scaling_measurements("cpu", 1 << 19, 200);
  return run_measurements(argc, argv);
}
