#include "app/cpu/whitening.hpp"

#include <fftw3.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <mutex>
#include <numbers>

#include "app/search/parallel.hpp"
#include "app/search/running_median.hpp"

namespace pulsegrid {
namespace {

using Bin = std::complex<float>;

/// FFTW's plan, and so its rounding, depends on the threads that it plans for. It always plans for this
/// many, and its jobs then share the threads that we have.
constexpr int planned_threads = 4;

void run_fftw_jobs(void* (*work)(char*), char* jobs, std::size_t job_bytes, int count, void* threads) {
  parallel_for(*static_cast<unsigned*>(threads), count,
               [=](std::size_t job) { work(jobs + job * job_bytes); });
}

template <typename MakePlan>
void run_fftw(unsigned threads, MakePlan make_plan) {
  static std::mutex fftw_globals;
  const std::scoped_lock lock(fftw_globals);
  fftwf_init_threads();
  fftwf_plan_with_nthreads(planned_threads);
  fftwf_threads_set_callback(run_fftw_jobs, &threads);
  const std::unique_ptr<fftwf_plan_s, decltype(&fftwf_destroy_plan)> plan(make_plan(), fftwf_destroy_plan);
  // The setting is global, and another's plan with jobs would call back with `threads` when it is gone.
  fftwf_plan_with_nthreads(1);
  fftwf_execute(plan.get());
}

/// `power` is scratch space for one float a bin.
void flatten(std::span<Bin> spectrum, std::span<float> power, const Shape& shape, unsigned threads) {
  std::ranges::transform(spectrum, power.begin(),
                         [](Bin x) { return x.real() * x.real() + x.imag() * x.imag(); });
  power[0] = 0;

  const std::size_t windows = spectrum.size() - shape.window + 1;
  const std::size_t chunk = std::max<std::size_t>(1 << 17, std::size_t{8} * shape.window);
  parallel_for(threads, (windows + chunk - 1) / chunk, [&](std::size_t index) {
    const std::size_t first = index * chunk;
    std::vector<float> medians(std::min(chunk, windows - first));
    running_median(power.subspan(first, medians.size() + shape.window - 1), shape.window, medians);
    if (!std::isnormal(std::ranges::min(medians))) throw noiseless_series_error();
    const auto bins = spectrum.subspan(first + shape.half_window());
    for (std::size_t j = 0; j < medians.size(); ++j)
      bins[j] *= std::sqrt(std::numbers::ln2_v<float> / medians[j]);
  });
}

}  // namespace

LargeArray<float> whiten_on_host(const Observation& observation, unsigned threads) {
  const Shape& shape = observation.shape;
  const auto length = static_cast<int>(shape.padded);
  const LargeArray<float> series(shape.padded);
  const LargeArray<Bin> spectrum(shape.bins());
  auto* const bins = reinterpret_cast<fftwf_complex*>(spectrum.data());

  std::ranges::copy(observation.samples, series.data());
  run_fftw(threads, [&] { return fftwf_plan_dft_r2c_1d(length, series.data(), bins, FFTW_ESTIMATE); });
  flatten(spectrum.span(), series.span(), shape, threads);
  for (const ZappedBin& noise : observation.zapped) spectrum[noise.bin] = {noise.real, noise.imaginary};
  std::ranges::fill(spectrum.span().first(shape.half_window()), 0);
  std::ranges::fill(spectrum.span().last(shape.half_window()), 0);
  run_fftw(threads, [&] { return fftwf_plan_dft_c2r_1d(length, bins, series.data(), FFTW_ESTIMATE); });

  LargeArray<float> whitened(shape.samples);
  const auto gain = static_cast<float>(1.0 / shape.padded);
  std::ranges::transform(series.span().first(shape.samples), whitened.data(),
                         [=](float x) { return gain * x; });
  return whitened;
}

std::uint64_t host_whitening_bytes(const Shape& shape) {
  // The series, its spectrum, and about twice as much again for FFTW's tables.
  return sizeof(float) * (std::uint64_t{4} * shape.padded + shape.samples);
}

}  // namespace pulsegrid
