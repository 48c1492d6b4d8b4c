#pragma once

#include "app/fold/folding.hpp"

namespace pulsegrid {

struct Refinement {
  Ephemeris ephemeris;  ///< Without an orbit if one gains no more than chance would.
  double power = 0;
  double power_without_orbit = 0;
};

/// Moves off the search's grid of frequencies and templates, to the nearby ephemeris with the most power in
/// its first harmonics. The signal must be whitened so that a power is |X|^2.
Refinement refine(const SampledSignal& whitened, const Ephemeris& start, int harmonics);

}  // namespace pulsegrid
