#pragma once

#include "server-stub/validation/template_index.hpp"

namespace pulsegrid::server {

/// The spin frequencies that a series is searched at.
struct FrequencyGrid {
  double padded_duration_s = 0;
  double first_bin = 0;
  double bins = 0;
};

/// Why no search of this grid and bank could have given these rows; empty if one could.
std::string find_impossibility(std::span<const ResultRow> rows, const FrequencyGrid& grid,
                               const TemplateKeys& bank);

/// -log10 of the chance that noise gives this sigma, with no upper limit.
double score_of_sigma(double sigma, int harmonics);

}  // namespace pulsegrid::server
