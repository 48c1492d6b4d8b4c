#pragma once

#include <string>

namespace pulsegrid {

/// A discrete Fourier transform small enough to stay in registers.
struct Butterfly {
  int radix = 0;
  int live_inputs = radix;  ///< The inputs from this one on are known to be zero, and are not read.
  bool real = false;        ///< Only re[] is read, and only outputs 0 to radix / 2 are written.
  bool twiddled = false;    ///< Input m is first multiplied by (wr + i wi)^m.
};

/// Writes straight-line statements that transform re[] and im[] in place, valid as both OpenCL C and C++.
/// The surrounding code supplies the type `real` and splat(constant), mad(a, b, c) = ab + c,
/// msub(a, b, c) = ab - c and nmad(a, b, c) = c - ab.
std::string write_butterfly(const Butterfly& butterfly);

}  // namespace pulsegrid
