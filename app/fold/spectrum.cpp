#include "app/fold/spectrum.hpp"

#include <fftw3.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <numbers>
#include <numeric>

#include "app/search/demodulation.hpp"
#include "app/search/shape.hpp"

namespace pulsegrid {

Spectrum power_spectrum(const SampledSignal& signal, const Orbit& orbit, double padding) {
  const auto count = static_cast<std::uint32_t>(signal.samples.size());
  const std::size_t length = transform_length(static_cast<std::uint64_t>(padding * count));
  const auto mean =
      static_cast<float>(std::reduce(signal.samples.begin(), signal.samples.end(), 0.0) / count);
  const Demodulation demodulation = make_demodulation(orbit, signal.sample_time_s, count);

  std::vector<std::complex<float>> bins(length / 2 + 1);
  auto* const samples = reinterpret_cast<float*>(bins.data());
  for (std::int32_t i = 0; i < demodulation.length; ++i) {
    const double source = orbit.radius_lt_s > 0 ? std::floor(source_position(demodulation, i) + 0.5) : i;
    samples[i] = signal.samples[static_cast<std::size_t>(std::clamp(source, 0.0, count - 1.0))] - mean;
  }
  const std::unique_ptr<fftwf_plan_s, decltype(&fftwf_destroy_plan)> plan(
      fftwf_plan_dft_r2c_1d(static_cast<int>(length), samples, reinterpret_cast<fftwf_complex*>(bins.data()),
                            FFTW_ESTIMATE),
      fftwf_destroy_plan);
  fftwf_execute(plan.get());

  Spectrum spectrum{1 / (static_cast<double>(length) * signal.sample_time_s),
                    std::vector<float>(bins.size())};
  std::ranges::transform(bins, spectrum.powers.begin(), [](auto bin) { return std::norm(bin); });
  return spectrum;
}

double noise_variance_near(const SampledSignal& signal, double frequency_hz) {
  Spectrum spectrum = power_spectrum(signal, no_orbit, 1);
  const auto bins = std::ssize(spectrum.powers);
  const auto centre = std::clamp<std::ptrdiff_t>(std::lround(frequency_hz / spectrum.bin_hz), 1, bins - 1);
  // Red noise is steep, so the window narrows towards 0 Hz.
  const auto reach = std::clamp<std::ptrdiff_t>(centre / 2, 1, 2000);
  const auto first = spectrum.powers.begin() + centre - reach;
  const auto last = spectrum.powers.begin() + std::min(bins, centre + reach + 1);
  const auto middle = first + (last - first) / 2;
  std::nth_element(first, middle, last);
  return *middle / std::numbers::ln2 / static_cast<double>(signal.samples.size());
}

}  // namespace pulsegrid
