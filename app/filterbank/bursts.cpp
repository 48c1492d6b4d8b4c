#include "app/filterbank/bursts.hpp"

#include <gsl/gsl_cdf.h>

#include <cmath>

#include "app/filterbank/quantile.hpp"
#include "app/filterbank/workers.hpp"

namespace pulsegrid {
namespace {

constexpr float burst_deviations = 6;
constexpr float faint_pulse_deviations = 4;
constexpr std::size_t baseline_bins = 256;
constexpr double widest_bin_s = 0.1;
constexpr double longest_pulse_period_s = 12;

/// A run of bins beyond a threshold.
struct Excursion {
  std::size_t first = 0;
  std::size_t end = 0;
  float height = 0;

  [[nodiscard]] double centre() const { return static_cast<double>(first + end) / 2; }
};

/// The levels averaged over bins of `width` samples.
class BinnedLevels {
 public:
  BinnedLevels(std::vector<float> bins, std::size_t bin_width, float noise)
      : width(bin_width), bins_(std::move(bins)), noise_(noise) {
    baselines_.resize(bins_.size() / baseline_bins);
    for (std::size_t block = 0; block < baselines_.size(); ++block) {
      baselines_[block] = quantile_over(baseline_bins / 4,
                                        [&](std::size_t i) { return bins_[block * baseline_bins + 4 * i]; });
    }
    const std::size_t stride = (bins_.size() >> 15) | 1;
    const auto distance = [&](std::size_t i) { return std::abs(bins_[i * stride] - baseline(i * stride)); };
    deviation_ = std::max(noise, quantile_over(bins_.size() / stride, distance) / 0.6745F);
  }

  [[nodiscard]] std::size_t size() const { return bins_.size(); }

  [[nodiscard]] std::vector<Excursion> excursions(float deviations, float allowance = 0) const {
    std::vector<Excursion> found;
    for (std::size_t bin = 0; bin < bins_.size(); ++bin) {
      const float height = std::abs(bins_[bin] - baseline(bin));
      if (height <= deviations * deviation_ + allowance) continue;
      if (found.empty() || found.back().end != bin) found.push_back({bin, bin, 0});
      found.back().end = bin + 1;
      found.back().height = std::max(found.back().height, height);
    }
    return found;
  }

  void flatten(const Excursion& excursion) {
    for (std::size_t bin = excursion.first; bin < excursion.end; ++bin) bins_[bin] = baseline(bin);
  }

  /// Moves on to bins four times as wide, unless they would be too wide or too few.
  bool widen(double sample_time_s) {
    if (bins_.size() < 4 * baseline_bins || static_cast<double>(4 * width) * sample_time_s > widest_bin_s)
      return false;
    std::vector<float> wider(bins_.size() / 4);
    for (std::size_t i = 0; i < wider.size(); ++i)
      wider[i] = (bins_[4 * i] + bins_[4 * i + 1] + bins_[4 * i + 2] + bins_[4 * i + 3]) / 4;
    *this = BinnedLevels(std::move(wider), 4 * width, noise_ / 2);
    return true;
  }

  std::size_t width;

 private:
  [[nodiscard]] float baseline(std::size_t bin) const {
    return baselines_[std::min(bin / baseline_bins, baselines_.size() - 1)];
  }

  std::vector<float> bins_;
  std::vector<float> baselines_;
  float noise_;
  float deviation_ = 0;
};

/// The heights of those among the first `tried` that another follows after `lag` bins.
std::vector<float> heights_followed(std::span<const Excursion> all, std::size_t tried, double lag,
                                    double tolerance) {
  std::vector<float> heights;
  for (std::size_t i = 0; i < tried; ++i) {
    const double due = all[i].centre() + lag;
    const auto later = all.subspan(i + 1);
    const auto next = std::ranges::lower_bound(later, due - tolerance, {}, &Excursion::centre);
    if (next != later.end() && next->centre() <= due + tolerance) heights.push_back(all[i].height);
  }
  return heights;
}

/// The height of the taller pulses, if far more excursions lie one period apart than chance allows; else 0.
float pulse_height(std::span<const Excursion> all, std::size_t bins, double bin_s) {
  const double width =
      quantile_over(all.size(), [&](std::size_t i) { return static_cast<float>(all[i].end - all[i].first); });
  const double density = static_cast<double>(all.size()) / static_cast<double>(bins);
  const std::size_t tried = std::min<std::size_t>(all.size(), 1000);
  // So many, so close together, are no bursts, though their period may be too short to resolve.
  float height = density > 0.1 ? quantile_over(
                                     all.size(), [&](std::size_t i) { return all[i].height; }, 0.9)
                               : 0;
  for (std::size_t i = 0; i < tried; i += pieces_of(tried, 24)) {
    for (std::size_t next = i + 1; next < std::min(i + 4, all.size()); ++next) {
      const double period = all[next].centre() - all[i].centre();
      if (period * bin_s > longest_pulse_period_s) break;
      const double tolerance = std::max({1.0, width / 2, period / 200});
      const auto heights = heights_followed(all, tried, period, tolerance);
      // Excursions that merely cluster follow each other at other lags as well.
      const auto at_other_lags = std::min(heights_followed(all, tried, 0.71 * period, tolerance).size(),
                                          heights_followed(all, tried, 1.31 * period, tolerance).size());
      const double expected = std::max(static_cast<double>(at_other_lags),
                                       static_cast<double>(tried) * density * (2 * tolerance + 0.5));
      // One pair is a period apart by construction.
      if (heights.size() >= 4 &&
          gsl_cdf_poisson_Q(static_cast<unsigned>(heights.size() - 2), expected) < 1e-5) {
        height = std::max(height, quantile_of(heights, 0.9));
      }
    }
  }
  return height;
}

/// Joins the bursts that touch, and gives each the level of its surroundings.
std::vector<Burst> joined_bursts(std::vector<Burst> bursts, std::span<const float> levels) {
  std::ranges::sort(bursts, {}, &Burst::first);
  std::vector<Burst> joined;
  for (const Burst& burst : bursts) {
    if (joined.empty() || joined.back().end < burst.first) joined.push_back(burst);
    joined.back().end = std::max(joined.back().end, burst.end);
  }
  for (Burst& burst : joined) {
    const std::size_t margin = std::max(2 * (burst.end - burst.first), baseline_bins);
    const std::size_t before = std::min(margin, burst.first);
    const std::size_t after = std::min(margin, levels.size() - burst.end);
    burst.level = quantile_over(before + after, [&](std::size_t i) {
      return levels[i < before ? burst.first - 1 - i : burst.end + i - before];
    });
  }
  return joined;
}

}  // namespace

std::vector<Burst> find_bursts(std::span<const float> levels, double sample_time_s, float noise) {
  const BinnedLevels finest({levels.begin(), levels.end()}, 1, noise);
  BinnedLevels binned = finest;
  float pulses = 0;
  do {
    const double bin_s = static_cast<double>(binned.width) * sample_time_s;
    pulses = std::max(pulses, pulse_height(binned.excursions(burst_deviations), binned.size(), bin_s));
  } while (binned.widen(sample_time_s));

  std::vector<Burst> bursts;
  binned = finest;
  do {
    // Of pulses just under the threshold, noise lifts a few over it: too few to show their period by
    // themselves.
    const float faint_pulses = pulse_height(binned.excursions(faint_pulse_deviations), binned.size(),
                                            static_cast<double>(binned.width) * sample_time_s);
    for (const Excursion& excursion :
         binned.excursions(burst_deviations, 2 * std::max(pulses, faint_pulses))) {
      // A bin more on each side takes in its flanks. Flattened, it does not spoil the wider bins around it.
      const std::size_t first = excursion.first == 0 ? 0 : excursion.first - 1;
      bursts.push_back({first * binned.width, std::min((excursion.end + 1) * binned.width, levels.size())});
      binned.flatten(excursion);
    }
  } while (binned.widen(sample_time_s));
  return joined_bursts(std::move(bursts), levels);
}

}  // namespace pulsegrid
