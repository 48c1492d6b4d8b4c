#pragma once

#include <vector>

#include "app/opencl/fused/fused_layout.hpp"
#include "app/opencl/runtime/source.hpp"

namespace pulsegrid::opencl {

/// The programs of the fused backend. Those of the search's passes follow, then those of whitening's.
enum FusedProgram : std::size_t {
  mean_program,
  screen_program,
  median_program,
  whiten_program,
  first_pass_program
};

std::vector<Source> fused_sources(const FusedLayout& layout);

}  // namespace pulsegrid::opencl
