#pragma once

#include "server-stub/views/progress.hpp"
#include "server-stub/views/ranking.hpp"

namespace pulsegrid::server::views {

/// The CSS class of a candidate: "flagged", "weak" or "significant".
const char* kind_of(const Candidate& candidate);

/// Significance against frequency. They must come best first, and the first few are numbered.
std::string plot_candidates(std::span<const BatchCandidate> candidates);

std::string plot_throughput(const Throughput& throughput);

}  // namespace pulsegrid::server::views
