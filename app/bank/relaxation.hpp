#pragma once

#include <vector>

#include "app/bank/bank.hpp"
#include "app/bank/phase_space.hpp"

namespace pulsegrid {

/// A stochastic bank, relaxed and thinned until it just meets the request. Its first radius is zero.
/// `expected_size` sets only the effort.
std::vector<Orbit> relaxed_bank(const PhaseSpace& space, const BankRequest& request,
                                std::size_t expected_size, unsigned threads, const BankProgress& on_progress);

}  // namespace pulsegrid
