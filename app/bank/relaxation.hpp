#pragma once

#include <vector>

#include "app/bank/bank.hpp"
#include "app/bank/phase_space.hpp"

namespace pulsegrid {

/// A stochastic bank, relaxed and thinned until it just meets the request. Its first radius is zero.
std::vector<Orbit> relaxed_bank(const PhaseSpace& space, const BankRequest& request, unsigned threads,
                                const BankProgress& on_progress);

}  // namespace pulsegrid
