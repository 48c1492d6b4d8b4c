#include "app/search/observation.hpp"

#include <gsl/gsl_randist.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "app/search/random.hpp"

namespace pulsegrid {
namespace {

/// Overlapping bands each draw their noise, so a list could otherwise take unbounded time and memory.
constexpr double max_zapped_spectra = 4;
constexpr double zapped_bins_always_allowed = 1 << 20;

struct BinRange {
  std::uint32_t first;
  std::uint32_t end;
};

std::vector<BinRange> bin_ranges(std::span<const Band> bands, const Observation& observation) {
  const double bins = observation.shape.bins();
  const auto nearest = [&](double hz) { return std::floor(hz * observation.duration_s() + 0.5); };
  std::vector<BinRange> ranges;
  double total = 0;
  for (const Band& band : bands) {
    ranges.push_back({static_cast<std::uint32_t>(std::min(nearest(band.low_hz), bins)),
                      static_cast<std::uint32_t>(std::min(nearest(band.high_hz) + 1, bins))});
    total += ranges.back().end - ranges.back().first;
  }
  if (total > std::max(zapped_bins_always_allowed, max_zapped_spectra * bins)) {
    throw Error(ExitCode::bad_input, "the zap list covers its spectrum more than {} times; merge the bands",
                max_zapped_spectra);
  }
  return ranges;
}

std::vector<ZappedBin> draw_noise(std::span<const Band> bands, const Observation& observation,
                                  double padding) {
  const Random random =
      make_random(static_cast<unsigned long>(std::bit_cast<std::int32_t>(observation.samples[0])));
  const auto draw = [&] {
    return static_cast<float>(gsl_ran_gaussian_ziggurat(random.get(), std::sqrt(padding / 2)));
  };

  const Shape& shape = observation.shape;
  std::vector<ZappedBin> zapped;
  for (const auto [first, end] : bin_ranges(bands, observation)) {
    for (std::uint32_t bin = first; bin < end; ++bin) {
      const ZappedBin noise{bin, draw(), draw()};
      if (bin >= shape.half_window() && bin < shape.bins() - shape.half_window()) zapped.push_back(noise);
    }
  }
  // Where bands overlap, the last one's noise stands.
  std::ranges::reverse(zapped);
  std::ranges::stable_sort(zapped, {}, &ZappedBin::bin);
  const auto same_bin = [](const ZappedBin& a, const ZappedBin& b) { return a.bin == b.bin; };
  zapped.erase(std::unique(zapped.begin(), zapped.end(), same_bin), zapped.end());
  return zapped;
}

/// Keeps float32 powers far from overflow and underflow, whatever unit the samples came in.
void normalise(std::span<float> samples) {
  // Magnitudes order like their bits, and integer loops vectorise.
  std::int32_t largest_bits = 0;
  std::int32_t differences = 0;
  for (const float sample : samples) {
    const auto bits = std::bit_cast<std::int32_t>(sample);
    largest_bits = std::max(largest_bits, bits & 0x7FFFFFFF);
    differences |= bits ^ std::bit_cast<std::int32_t>(samples[0]);
  }
  const auto largest = std::bit_cast<float>(largest_bits);
  if (differences == 0)
    throw Error(ExitCode::bad_input, "the series is constant: every sample is {}", samples[0]);
  if (!std::isnormal(largest)) throw Error(ExitCode::bad_input, "its largest sample is {}", largest);
  const float gain = std::ldexp(1.0F, -std::ilogb(largest));
  for (float& sample : samples) sample *= gain;
}

}  // namespace

Observation make_observation(std::vector<float> samples, double sample_time_s, const SearchSettings& settings,
                             std::span<const Band> bands) {
  const Shape shape = make_shape(samples.size(), sample_time_s, settings);
  Observation observation{.shape = shape, .sample_time_s = sample_time_s, .samples = std::move(samples)};
  observation.zapped = draw_noise(bands, observation, settings.padding);
  normalise(observation.samples);
  return observation;
}

Error noiseless_series_error() {
  return {ExitCode::bad_input,
          "the series cannot be whitened, as part of its spectrum holds no noise at all"};
}

}  // namespace pulsegrid
