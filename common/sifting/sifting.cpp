#include "common/sifting/sifting.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "common/search/significance.hpp"
#include "common/sifting/fundamental.hpp"

namespace pulsegrid {
namespace {

struct Source {
  Fundamental fundamental;
  std::vector<const Detection*> views;  ///< Strongest first.
};

/// Moves the first view, and all that it explains, out of `views`.
Source take_source(std::vector<const Detection*>& views, const SearchExtent& extent) {
  const Detection& strongest = *views.front();
  // Rows far below a source say nothing of its fundamental, and noise gives thousands of rows.
  const auto faint = std::find_if(views.begin() + 1, views.end(), [&](const Detection* view) {
    return !view->stands_out() && view->excess < 0.9 * strongest.excess;
  });
  const Fundamental fundamental = find_fundamental({views.begin(), faint}, extent);
  const Detection comb = fundamental.view->divided_by(fundamental.harmonic);
  const bool is_same = fundamental.view == &strongest && fundamental.harmonic == 1;
  const auto taken = std::stable_partition(views.begin(), views.end(), [&](const Detection* view) {
    return view != &strongest && !explains(strongest, *view) && (is_same || !explains(comb, *view));
  });
  Source source{fundamental, {taken, views.end()}};
  views.erase(taken, views.end());
  return source;
}

bool is_mains_hum(const Detection& view, int harmonic) {
  constexpr double drift = 0.002;
  constexpr double highest_harmonic = 8;
  const double frequency_hz = view.mean_frequency_hz() / harmonic;
  return std::ranges::any_of(std::array{50.0, 60.0}, [&](double mains_hz) {
    const double hum_hz = mains_hz * std::clamp(std::round(frequency_hz / mains_hz), 1.0, highest_harmonic);
    return std::abs(frequency_hz - hum_hz) <= drift * hum_hz + view.grid_hz;
  });
}

std::vector<SeriesPower> dm_curve(const Source& source) {
  std::map<double, double> strongest;
  for (const Detection* view : source.views)
    strongest.emplace(view->searched->dispersion_measure, view->power());
  std::vector<SeriesPower> curve;
  curve.reserve(strongest.size());
  for (const auto& [dm, power] : strongest) curve.push_back({dm, power});
  return curve;
}

/// Of the whole search. A sum of H harmonics is tried at H frequencies in each bin, and there are five sums.
double log_false_alarm(const ResultRow& row, const SearchExtent& extent) {
  return log_noise_chance(summed_power(row), row.harmonics, extent.window_cells) +
         std::log(5 * row.harmonics * extent.trials);
}

Candidate describe(const Source& source, double highest_dm, const SearchExtent& extent) {
  constexpr double terrestrial_dm = 2;
  const Detection& strongest = *source.views.front();
  const auto [view, harmonic, frequency_hz] = source.fundamental;
  const double log_chance = log_false_alarm(*strongest.row, extent);
  Candidate candidate{.frequency_hz = frequency_hz,
                      .series = view->index,
                      .best = *view->row,
                      .dispersion_measure = view->searched->dispersion_measure,
                      .power = view->power(),
                      .significance = equivalent_sigma(log_chance),
                      .log_false_alarm = log_chance,
                      .detections = source.views.size(),
                      .dm_curve = dm_curve(source)};
  candidate.is_significant = candidate.significance >= significant_sigmas;
  if (is_mains_hum(*view, harmonic)) candidate.flags.emplace_back("mains");
  if (strongest.searched->dispersion_measure < terrestrial_dm && highest_dm >= terrestrial_dm) {
    candidate.flags.emplace_back("dm0");
  }
  return candidate;
}

}  // namespace

bool ranks_before(const Candidate& a, const Candidate& b) {
  const auto key = [](const Candidate& candidate) {
    return std::tuple(!candidate.is_significant || !candidate.flags.empty(), candidate.log_false_alarm);
  };
  return key(a) < key(b);
}

double significance_of(const ResultRow& row, const SearchExtent& extent) {
  return equivalent_sigma(log_false_alarm(row, extent));
}

std::vector<Candidate> sift(std::span<const SearchedSeries> series, const SearchExtent& extent) {
  std::map<std::string_view, std::vector<std::size_t>> observations;
  for (std::size_t i = 0; i < series.size(); ++i) observations[series[i].observation].push_back(i);

  std::vector<Candidate> candidates;
  for (const auto& [label, members] : observations) {
    std::vector<Detection> detections;
    double highest_dm = 0;
    for (const std::size_t i : members) {
      highest_dm = std::max(highest_dm, series[i].dispersion_measure);
      for (const ResultRow& row : series[i].rows) detections.emplace_back(series[i], i, row, extent.padding);
    }
    std::vector<const Detection*> views;
    views.reserve(detections.size());
    for (const Detection& detection : detections) views.push_back(&detection);
    std::ranges::stable_sort(views, {}, &Detection::log_chance);
    for (std::size_t count = 0; count < max_candidates_per_observation && !views.empty(); ++count) {
      candidates.push_back(describe(take_source(views, extent), highest_dm, extent));
    }
  }
  std::ranges::stable_sort(candidates, ranks_before);
  return candidates;
}

}  // namespace pulsegrid
