#pragma once

// One pulsar appears at many harmonics, templates and dispersion measures. Sifting makes it one candidate.

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "common/result_file.hpp"

namespace pulsegrid {

/// The result of searching one series.
struct SearchedSeries {
  std::string observation;  ///< Only series with the same label can hold the same source.
  double duration_s = 0;    ///< Of its samples, without padding.
  double dispersion_measure = 0;
  std::vector<ResultRow> rows;
};

/// What noise had the chance to do, in the whole of a search.
struct SearchExtent {
  double trials = 1;        ///< Fundamental bins times templates, summed over all series.
  double window_cells = 0;  ///< The whitening window over the padding factor; a narrow one adds scatter.
};

struct Candidate {
  double frequency_hz = 0;  ///< Of the fundamental, which may lie below the best row's.
  std::size_t series = 0;   ///< The one that holds the best row.
  ResultRow best;
  double dispersion_measure = 0;
  double power = 0;         ///< The best row's sum over its harmonics; noise gives 1 for each.
  double significance = 0;  ///< In Gaussian sigmas, after all trials; 0 if noise would often do as well.
  bool is_significant = false;
  std::size_t detections = 0;      ///< The rows that it stands for.
  std::vector<std::string> flags;  ///< Signs of interference: "mains", "dm0".
};

/// The candidates, best first, and those with flags after the significant ones without.
std::vector<Candidate> sift(std::span<const SearchedSeries> series, const SearchExtent& extent);

}  // namespace pulsegrid
