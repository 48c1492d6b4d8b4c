#pragma once

#include <vector>

#include "common/app_interface/app_reports.hpp"
#include "common/search/orbit.hpp"
#include "common/search/search_settings.hpp"
#include "server-stub/store/input_store.hpp"

namespace pulsegrid::server {

/// Bounds what a host downloads, and what the validator loads, for one task.
inline constexpr std::size_t max_slice_templates = 1'000'000;

// A client kills a task that outlasts its bound. The bound is loose, since a task may have to fall back from
// a GPU to the CPU, and a short one spends most of its time compiling kernels.
inline constexpr double max_operations_factor = 1000;

inline constexpr std::uint64_t checkpoints_and_logs_bytes = 32 << 20;

struct CheckedSeries {
  std::string label;
  InputFile file;
  SeriesFacts facts;
};

/// A submission whose inputs have passed their checks. Its files are in the project.
struct Search {
  std::vector<CheckedSeries> series;
  std::vector<Orbit> bank;
  std::string bank_label;
  InputFile zap_list;  ///< Nameless for none.
  SearchSettings settings;
};

}  // namespace pulsegrid::server
