#pragma once

#include <gsl/gsl_rng.h>

#include <memory>

namespace pulsegrid {

using Random = std::unique_ptr<gsl_rng, decltype(&gsl_rng_free)>;

/// GSL's taus2 generator, which gives the same numbers on every machine.
inline Random make_random(unsigned long seed) {
  Random random(gsl_rng_alloc(gsl_rng_taus2), gsl_rng_free);
  gsl_rng_set(random.get(), seed);
  return random;
}

}  // namespace pulsegrid
