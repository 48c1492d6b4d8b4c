#pragma once

// One pulsar appears at many harmonics, templates and dispersion measures. Sifting makes it one candidate.

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "common/search/result_file.hpp"

namespace pulsegrid {

/// The result of searching one series.
struct SearchedSeries {
  std::string observation;  ///< Only series with the same label can hold the same source.
  double duration_s = 0;    ///< Of its samples, without padding.
  double dispersion_measure = 0;
  std::vector<ResultRow> rows;
  double sample_time_s = 0;  ///< If given, harmonics that the sampling aliases are recognised too.
};

/// What noise had the chance to do, in the whole of a search.
struct SearchExtent {
  double trials = 1;        ///< Fundamental bins times templates, summed over all series.
  double window_cells = 0;  ///< The whitening window over the padding factor; a narrow one adds scatter.
  double padding = 1;       ///< A finer grid of frequencies tells sources apart better.
};

/// Candidates from this many sigmas on are called significant: noise makes one in under 1 search of 700.
inline constexpr double significant_sigmas = 3;

inline constexpr std::size_t max_candidates_per_observation = 100;

struct SeriesPower {
  double dispersion_measure = 0;
  double power = 0;
};

struct Candidate {
  double frequency_hz = 0;  ///< Of the fundamental, which may lie below the best row's.
  std::size_t series = 0;   ///< The one that holds the best row.
  ResultRow best;
  double dispersion_measure = 0;
  double power = 0;            ///< The best row's sum over its harmonics; noise gives 1 for each.
  double significance = 0;     ///< In Gaussian sigmas, after all trials; 0 if noise would often do as well.
  double log_false_alarm = 0;  ///< The same as the natural logarithm of how often noise would.
  bool is_significant = false;
  std::size_t detections = 0;         ///< The rows that it stands for.
  std::vector<std::string> flags;     ///< Signs of interference: "mains", "dm0".
  std::vector<SeriesPower> dm_curve;  ///< Its power in each series that shows it, by rising DM.
};

/// Best first, except that the significant ones without flags lead.
bool ranks_before(const Candidate& a, const Candidate& b);

/// Of one row, in Gaussian sigmas after all trials.
double significance_of(const ResultRow& row, const SearchExtent& extent);

/// The candidates, ranked.
std::vector<Candidate> sift(std::span<const SearchedSeries> series, const SearchExtent& extent);

}  // namespace pulsegrid
