#pragma once

namespace pulsegrid {

/// The natural logarithm of the chance that one sum of whitened noise powers reaches `power`. Whitening
/// divides by the median of `window_cells` independent powers, whose own scatter fattens the tail; 0 ignores
/// that.
double log_noise_chance(double power, int harmonics, double window_cells);

/// The Gaussian deviate whose upper tail has this chance, however small; 0 from a chance of a half upward.
double equivalent_sigma(double log_chance);

}  // namespace pulsegrid
