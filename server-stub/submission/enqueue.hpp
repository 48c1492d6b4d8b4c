#pragma once

#include "server-stub/submission/plan.hpp"

namespace pulsegrid::server {

/// Stores the slices of the bank and adds the bundles' work units to a batch, a few at a time, so that a
/// running server goes on. Returns how many it added.
std::int64_t enqueue(Project& project, Id batch_id, const Search& search,
                     std::span<const SeriesBundle> bundles);

}  // namespace pulsegrid::server
