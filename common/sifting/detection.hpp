#pragma once

// Whether one row of a result is only another view of the source in a stronger row.

#include <array>
#include <cstddef>

#include "common/sifting/sifting.hpp"

namespace pulsegrid {

/// The sum of whitened powers that a row stands for.
double summed_power(const ResultRow& row);

struct Detection {
  Detection(const SearchedSeries& series, std::size_t series_index, const ResultRow& found, double padding);

  [[nodiscard]] double power() const { return excess + row->harmonics; }
  [[nodiscard]] double mean_frequency_hz() const;

  /// Whether it has more power than noise alone gives to the luckiest of a search's trials.
  [[nodiscard]] bool stands_out() const;
  /// The same source, taken to be the n-th harmonic of a slower one.
  [[nodiscard]] Detection divided_by(int n) const;

  const ResultRow* row;
  const SearchedSeries* searched;
  std::size_t index;  ///< Of its series.
  double excess;      ///< Power above the mean of noise.
  int reach;          ///< The highest harmonic in its sum.
  double grid_hz;
  double log_chance;  ///< Of one trial.
  /// The frequency that the telescope saw, at even steps through the series. Many pairs of spin frequency and
  /// template give nearly the same track, so tracks are what can be compared.
  std::array<double, 17> track_hz{};
  double low_hz = 0;  ///< Of the track.
  double high_hz = 0;
};

/// Whether a harmonic of `source`, or its alias, lies on one of `other` closely enough to give it its power.
bool explains(const Detection& source, const Detection& other);

}  // namespace pulsegrid
