#pragma once

#include "app/cpu/large_array.hpp"
#include "app/search/observation.hpp"

namespace pulsegrid {

/// The whitened and zapped series, divided by sqrt(padded) so that a power is just |X|^2.
/// The result does not depend on the number of threads.
LargeArray<float> whiten_on_host(const Observation& observation, unsigned threads);

/// The most memory that this takes.
std::uint64_t host_whitening_bytes(const Shape& shape);

}  // namespace pulsegrid
