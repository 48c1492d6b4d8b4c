#include "app/search/shape.hpp"

#include <algorithm>
#include <cmath>

#include "common/error.hpp"

namespace pulsegrid {

std::uint64_t transform_length(std::uint64_t wanted) {
  std::uint64_t best = 2 * wanted;
  for (std::uint64_t sevens = 2; sevens < best; sevens *= 7) {
    for (std::uint64_t fives = sevens; fives < best; fives *= 5) {
      for (std::uint64_t threes = fives; threes < best; threes *= 3) {
        std::uint64_t length = threes;
        while (length < wanted) length *= 2;
        best = std::min(best, length);
      }
    }
  }
  return best;
}

Shape make_shape(std::uint64_t samples, double sample_time_s, const SearchSettings& settings) {
  require_within("the sample count", static_cast<double>(samples), min_samples, max_samples);
  const auto padded = transform_length(
      static_cast<std::uint64_t>(std::llround(settings.padding * static_cast<double>(samples))));
  if (padded > max_padded_length) {
    throw Error(ExitCode::bad_input, "{} samples padded by {} exceed the limit of {}; lower -P", samples,
                settings.padding, max_padded_length);
  }
  Shape shape{.samples = static_cast<std::uint32_t>(samples),
              .padded = static_cast<std::uint32_t>(padded),
              .window = settings.window_bins};
  if (2 * shape.half_window() >= shape.bins()) {
    throw Error(ExitCode::bad_input,
                "the median window of {} bins is too wide for the spectrum of {} bins; lower -B",
                shape.window, shape.bins());
  }
  const double duration_s = static_cast<float>(shape.padded * sample_time_s);
  const auto end_bin = [&](double frequency_hz) {
    return static_cast<std::uint32_t>(
        std::min<double>(shape.bins() - shape.half_window(), std::floor(frequency_hz * duration_s + 0.5)));
  };
  shape.fundamental_end = end_bin(settings.max_frequency_hz);
  shape.harmonic_end = end_bin(16 * settings.max_frequency_hz);
  return shape;
}

}  // namespace pulsegrid
