#pragma once

#include <span>

#include "common/sifting/detection.hpp"

namespace pulsegrid {

/// The row that shows a source best, and which harmonic of the source's true frequency that row's is.
struct Fundamental {
  const Detection* view;
  int harmonic;
  double frequency_hz;  ///< Finer than the grid, where rows at higher harmonics tell.
};

/// `views` are the rows of one observation, strongest first, and the source is that of the first.
Fundamental find_fundamental(std::span<const Detection* const> views, const SearchExtent& extent);

}  // namespace pulsegrid
