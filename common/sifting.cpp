#include "common/sifting.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "common/detection.hpp"
#include "common/significance.hpp"

namespace pulsegrid {
namespace {

using Source = std::vector<const Detection*>;  ///< Strongest first.

/// The grid of frequencies and templates alone can make one view of a source this much weaker than another.
constexpr double equal_share = 0.9;

std::vector<Source> group(std::vector<Detection>& detections) {
  std::ranges::stable_sort(detections, {}, &Detection::log_chance);
  std::vector<Source> sources;
  for (const Detection& detection : detections) {
    const auto found = std::ranges::find_if(
        sources, [&](const Source& source) { return explains(*source.front(), detection); });
    if (found != sources.end()) {
      found->push_back(&detection);
    } else if (sources.size() < max_candidates_per_observation) {
      sources.push_back({&detection});
    }
  }
  return sources;
}

/// The strongest view whose mean frequency is `ratio` times that of `anchor`, with at least this excess.
const Detection* view_at(const Source& source, const Detection& anchor, double ratio, double min_excess) {
  const double tolerance_hz = (1 + ratio) * (anchor.grid_hz / 2 + 0.25 / anchor.searched->duration_s);
  const double wanted_hz = ratio * anchor.mean_frequency_hz();
  const auto found = std::ranges::find_if(source, [&](const Detection* view) {
    return view->excess >= min_excess && std::abs(view->mean_frequency_hz() - wanted_hz) <= tolerance_hz;
  });
  return found == source.end() ? nullptr : *found;
}

/// Sums at a fraction of a pulsar's frequency catch the same harmonics as the true one, and may win by
/// chance.
const Detection* highest_equal(const Source& source) {
  const Detection& strongest = *source.front();
  for (int multiple = strongest.row->harmonics; multiple > 1; --multiple) {
    if (const auto* view = view_at(source, strongest, multiple, equal_share * strongest.excess)) return view;
  }
  return &strongest;
}

/// Which harmonic a view is. A sum at (n + 1) / n of the true frequency catches at most 1 / n of the
/// harmonics that the true one does, and the weaker ones; if it has more, the fundamental is n times lower.
int harmonic_number(const Source& source, const Detection& view) {
  for (int n = 2; n <= 16; ++n) {
    const double ratio = (n + 1.0) / n;
    const Detection* next = view_at(source, view, ratio, (0.1 + 1.0 / n) * view.excess);
    if (next != nullptr && next->excess > view.excess / (n + 1) + 8 * std::sqrt(next->row->harmonics))
      return n;
  }
  return 1;
}

/// An orbit that gains nothing only shifts the frequency.
const Detection* plainest_equal(const Source& source, const Detection& view) {
  Source plain;
  std::ranges::copy_if(source, std::back_inserter(plain),
                       [](const Detection* other) { return other->row->radius_lt_s == 0; });
  const Detection* found = view_at(plain, view, 1, equal_share * view.excess);
  return found != nullptr ? found : &view;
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
  for (const Detection* view : source) strongest.emplace(view->searched->dispersion_measure, view->power());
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
  const Detection& strongest = *source.front();
  const Detection* view = highest_equal(source);
  int harmonic = harmonic_number(source, *view);
  if (const auto* fundamental = view_at(source, *view, 1.0 / harmonic, view->excess / 2);
      harmonic > 1 && fundamental) {
    view = fundamental;
    harmonic = 1;
  }
  view = plainest_equal(source, *view);

  const double log_chance = log_false_alarm(*strongest.row, extent);
  Candidate candidate{.frequency_hz = view->row->frequency_hz / harmonic,
                      .series = view->index,
                      .best = *view->row,
                      .dispersion_measure = view->searched->dispersion_measure,
                      .power = view->power(),
                      .significance = equivalent_sigma(log_chance),
                      .log_false_alarm = log_chance,
                      .detections = source.size(),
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
    for (const Source& source : group(detections)) candidates.push_back(describe(source, highest_dm, extent));
  }
  std::ranges::stable_sort(candidates, ranks_before);
  return candidates;
}

}  // namespace pulsegrid
