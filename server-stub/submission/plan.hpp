#pragma once

// How series are bundled, and banks sliced, so that tasks take about as long as the admin wants.

#include <span>

#include "server-stub/submission/search.hpp"

namespace pulsegrid::server {

/// The stock client passes an app at most 100 arguments, and each series takes four.
inline constexpr int max_bundle_series = 16;
inline constexpr std::size_t max_submitted_work_units = 10'000'000;

struct TaskSize {
  double minutes = 10;
  double host_gflops = 100;  ///< The speed at which it takes that long.
  int max_series = max_bundle_series;
};

/// Several series with the whole bank, or one series with each of its slices.
struct SeriesBundle {
  std::vector<const CheckedSeries*> series;
  std::size_t slices = 1;
};

double operations_per_template(const CheckedSeries& series);

/// A plan of more than max_submitted_work_units is bad input.
std::vector<SeriesBundle> plan_bundles(std::span<const CheckedSeries* const> series, std::size_t templates,
                                       const TaskSize& size);

std::span<const Orbit> slice_of(std::span<const Orbit> bank, std::size_t slice, std::size_t slices);

}  // namespace pulsegrid::server
