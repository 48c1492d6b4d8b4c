#include "app/filterbank/stretches.hpp"

#include <cmath>

#include "app/filterbank/quantile.hpp"

namespace pulsegrid {
namespace {

/// For each stretch and each live channel, how far it is from that channel's usual value, in its own scatter.
using StretchScores = std::vector<std::vector<float>>;

/// `by_chance` gives the deviation that white noise alone has over so many spectra.
template <typename ByChance>
StretchScores score_stretches(std::span<const StretchTally> tallies, std::vector<float> StretchTally::*values,
                              std::span<const std::uint32_t> live, ByChance by_chance) {
  StretchScores scores(tallies.size(), std::vector<float>(live.size()));
  for (std::size_t i = 0; i < live.size(); ++i) {
    const auto value = [&](std::size_t stretch) { return (tallies[stretch].*values)[live[i]]; };
    const float usual = quantile_over(tallies.size(), value);
    const auto distance = [&](std::size_t stretch) { return std::abs(value(stretch) - usual); };
    // By the upper quartile, pulses that come every few stretches count as the channel's own scatter.
    const float scatter = quantile_over(tallies.size(), distance, 0.75) / 1.15F;
    for (std::size_t stretch = 0; stretch < tallies.size(); ++stretch) {
      const auto spectra = static_cast<float>(tallies[stretch].spectra);
      const float fewer = std::sqrt(static_cast<float>(tallies[0].spectra) / spectra);
      scores[stretch][i] = distance(stretch) / std::max(scatter * fewer, by_chance(live[i], spectra));
    }
  }
  return scores;
}

/// A dispersed pulse reaches the whole band within this stretch or the next, and so raises the bar for
/// itself.
float stretch_threshold(const StretchScores& scores, std::size_t stretch) {
  const auto& before = scores[stretch == 0 ? 0 : stretch - 1];
  const auto& after = scores[std::min(stretch + 1, scores.size() - 1)];
  return 6 + 4 * quantile_over(before.size(), [&](std::size_t i) {
               return std::max({before[i], scores[stretch][i], after[i]});
             });
}

}  // namespace

std::vector<SpoiltStretch> find_spoilt_stretches(std::span<const StretchTally> tallies,
                                                 std::span<const float> noise) {
  std::vector<std::uint32_t> live;
  for (std::uint32_t channel = 0; channel < noise.size(); ++channel) {
    if (noise[channel] > 0) live.push_back(channel);
  }
  const auto of_means = score_stretches(
      tallies, &StretchTally::means, live,
      [&](std::size_t channel, float spectra) { return noise[channel] / std::sqrt(spectra); });
  const auto of_variances =
      score_stretches(tallies, &StretchTally::variances, live, [&](std::size_t channel, float spectra) {
        return noise[channel] * noise[channel] * std::sqrt(2 / spectra);
      });

  std::vector<SpoiltStretch> stretches(tallies.size());
  for (std::size_t stretch = 0; stretch < tallies.size(); ++stretch) {
    const float mean_threshold = stretch_threshold(of_means, stretch);
    const float variance_threshold = stretch_threshold(of_variances, stretch);
    for (std::size_t i = 0; i < live.size(); ++i) {
      if (of_means[stretch][i] > mean_threshold || of_variances[stretch][i] > variance_threshold) {
        stretches[stretch].channels.push_back(live[i]);
      }
    }
    stretches[stretch].level =
        quantile_over(live.size(), [&](std::size_t i) { return tallies[stretch].means[live[i]]; });
  }
  return stretches;
}

}  // namespace pulsegrid
