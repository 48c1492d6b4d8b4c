// The opencl backend's whole template beside cuFFT's bare real transform of the same length.

#include <cuda_runtime_api.h>
#include <cufft.h>

#include <algorithm>
#include <memory>

#include "app/opencl/backends.hpp"
#include "tests/benchmarks/whole_runs.hpp"
#include "tests/benchmarks/workload.hpp"

namespace pulsegrid::bench {
namespace {

template <typename Status>
void require_success(Status status, const char* call) {
  if (status != Status{})
    throw Error(ExitCode::device_failed, "{} failed with error {}", call, static_cast<int>(status));
}

template <typename T>
auto allocate_on_device(std::size_t count) {
  void* memory = nullptr;
  require_success(cudaMalloc(&memory, count * sizeof(T)), "cudaMalloc");
  return std::unique_ptr<T, decltype(&cudaFree)>(static_cast<T*>(memory), cudaFree);
}

/// In batches of 4, or of as many short transforms as make 2^24 points.
double cufft_seconds(const Observation& observation) {
  const std::size_t padded = observation.shape.padded;
  const std::size_t batch = std::max<std::size_t>(4, (1 << 24) / padded);
  const auto series = allocate_on_device<float>(batch * padded);
  const auto bins = allocate_on_device<cufftComplex>(batch * observation.shape.bins());
  require_success(cudaMemset(series.get(), 0, batch * padded * sizeof(float)), "cudaMemset");
  for (std::size_t copy = 0; copy < batch; ++copy) {
    require_success(cudaMemcpy(series.get() + copy * padded, observation.samples.data(),
                               observation.samples.size() * sizeof(float), cudaMemcpyHostToDevice),
                    "cudaMemcpy");
  }
  cufftHandle plan = 0;
  require_success(cufftPlan1d(&plan, static_cast<int>(padded), CUFFT_R2C, static_cast<int>(batch)),
                  "cufftPlan1d");
  constexpr int calls = 20;
  const double total_s = median_seconds(5, [&] {
    for (int call = 0; call < calls; ++call)
      require_success(cufftExecR2C(plan, series.get(), bins.get()), "cufftExecR2C");
    require_success(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
  });
  cufftDestroy(plan);
  return total_s / calls / static_cast<double>(batch);
}

double beside_cufft(benchmark::State& state, const Workload& workload,
                    const opencl::DeviceChoice& choice = {}) {
  const double baseline_s = cufft_seconds(workload.observation);
  const auto backend = opencl::make_fused_backend(choice);
  backend->load(workload.observation);
  const double whitening_s = median_seconds(3, [&] { backend->load(workload.observation); });
  const double ours_s = seconds_per_template(*backend, workload, 3);
  state.SetLabel(backend->description());
  state.counters = {
      {"cufft_us", baseline_s * 1e6}, {"ratio", ours_s / baseline_s}, {"whitening_ms", whitening_s * 1e3}};
  return ours_s;
}

void add_shapes(const std::string& family, const std::vector<RandomShape>& shapes) {
  for (const RandomShape shape : shapes) {
    add_measurement(family + shape.name(), [shape](benchmark::State& state) {
      const auto templates = static_cast<std::size_t>(std::min(1e5, 3e10 / shape.samples / shape.padding));
      return beside_cufft(state, noise_workload(shape.samples, shape.padding, templates));
    });
  }
}

}  // namespace
}  // namespace pulsegrid::bench

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): measurements catch their own.
  using namespace pulsegrid::bench;
  // These come first, while this process holds no context that would spare the others the driver's start.
  add_bundle_measurements();
  add_scaling_measurements("opencl", 1 << 21, 20'000);
  add_measurement("template/palfa",
                  [](benchmark::State& state) { return beside_cufft(state, palfa_workload()); });
  add_measurement("template/palfa in 256 MB", [](benchmark::State& state) {
    return beside_cufft(state, palfa_workload(), {.memory_bytes = 256'000'000});
  });
  add_shapes("long/", random_shapes(16, 21, 26));
  add_shapes("short/", random_shapes(8, 16, 21));
  return run_measurements(argc, argv);
}
