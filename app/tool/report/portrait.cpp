#include "app/tool/report/portrait.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "app/cpu/whitening.hpp"
#include "app/filterbank/dedisperse.hpp"
#include "app/io/zap_file.hpp"
#include "app/run/work_unit.hpp"
#include "app/tool/progress_bar.hpp"
#include "common/search/bank_file.hpp"

namespace pulsegrid {
namespace {

/// Up to just past the last harmonic that a search can sum.
Spectrum overview(const Spectrum& spectrum, double frequency_hz) {
  constexpr std::size_t columns = 1000;
  const std::size_t bins =
      std::min(spectrum.powers.size(), static_cast<std::size_t>(17 * frequency_hz / spectrum.bin_hz) + 1);
  const std::size_t step = (bins + columns - 1) / columns;
  Spectrum coarse{spectrum.bin_hz * static_cast<double>(step)};
  for (std::size_t first = 0; first < bins; first += step) {
    coarse.powers.push_back(
        std::ranges::max(std::span(spectrum.powers).subspan(first, std::min(step, bins - first))));
  }
  return coarse;
}

struct WhitenedSeries {
  SeriesHeader header;
  LargeArray<float> samples;
};

WhitenedSeries whiten(Series series, const SearchDone& search, const std::string& file) {
  const auto bands = search.zap_list.empty() ? std::vector<Band>() : read_zap_list(search.zap_list);
  auto samples = blaming(file, [&] {
    return whiten_on_host(
        make_observation(std::move(series.samples), series.header.sample_time_s, search.settings, bands),
        available_cores());
  });
  return {series.header, std::move(samples)};
}

Portrait examine(const FoundCandidate& found, const SearchDone& search, const WhitenedSeries& series) {
  const double sample_time_s = series.header.sample_time_s;
  const SampledSignal signal{series.samples.span(), sample_time_s};
  const Candidate& candidate = found.candidate;
  const ResultRow& row = candidate.best;
  require_within("a candidate's frequency", candidate.frequency_hz, 1 / signal.duration_s(),
                 0.5 / sample_time_s);
  const Ephemeris start{candidate.frequency_hz, make_orbit(row.period_s, row.radius_lt_s, row.phase_rad)};
  const double harmonics = std::clamp(row.harmonics * row.frequency_hz / candidate.frequency_hz, 1.0, 32.0);
  Portrait portrait{.found = found,
                    .header = series.header,
                    .refined = refine(signal, start, static_cast<int>(std::lround(harmonics)))};

  // Fewer and larger cells let a faint pulsar show.
  const Ephemeris& best = portrait.refined.ephemeris;
  const auto stretches =
      static_cast<std::size_t>(std::clamp(std::sqrt(portrait.refined.power) * 1.5, 12.0, 48.0));
  const double samples_per_turn = 1 / (best.frequency_hz * sample_time_s);
  const auto bins =
      static_cast<std::size_t>(std::clamp(std::min(8 * harmonics, samples_per_turn), 16.0, 96.0));
  portrait.with_orbit = fold(signal, best, stretches, bins);
  portrait.without_orbit = fold(signal, {observed_frequency_hz(best, signal.duration_s())}, stretches, bins);
  portrait.spectrum =
      overview(power_spectrum(signal, best.orbit, search.settings.padding), best.frequency_hz);
  return portrait;
}

}  // namespace

std::vector<Portrait> portray(const Findings& findings, std::size_t count) {
  const auto chosen = std::span(findings.candidates).first(std::min(count, findings.candidates.size()));
  std::map<std::string, std::vector<std::size_t>> ranks_by_file;
  for (std::size_t rank = 0; rank < chosen.size(); ++rank) ranks_by_file[chosen[rank].file].push_back(rank);

  std::vector<Portrait> portraits(chosen.size());
  ProgressBar bar("Folding");
  double done = 0;
  for (const auto& [file, ranks] : ranks_by_file) {
    const SearchDone& search = findings.searches[chosen[ranks.front()].search];
    std::vector<Series> dedispersed;
    if (is_filterbank(file)) {
      const FilterbankFile filterbank(file);
      std::vector<DmTrial> trials;
      for (const std::size_t rank : ranks) {
        const double downsampling =
            std::clamp(chosen[rank].sample_time_s / filterbank.sample_time_s(), 1.0, 1e9);
        trials.push_back({chosen[rank].candidate.dispersion_measure,
                          static_cast<std::uint32_t>(std::lround(downsampling))});
      }
      dedispersed = dedisperse(
          filterbank,
          make_mask(filterbank, search.masked ? Masking::interference : Masking::only_dead_channels), trials);
    }
    WhitenedSeries series;
    if (dedispersed.empty()) series = whiten(read_series(file), search, file);
    for (std::size_t i = 0; i < ranks.size(); ++i) {
      if (!dedispersed.empty()) series = whiten(std::move(dedispersed[i]), search, file);
      Portrait& portrait = portraits[ranks[i]];
      portrait = examine(chosen[ranks[i]], search, series);
      portrait.is_from_filterbank = !dedispersed.empty();
      bar.show(++done / static_cast<double>(chosen.size()));
    }
  }
  return portraits;
}

}  // namespace pulsegrid
