#pragma once

#include <string>

#include "app/search/simulation.hpp"

namespace pulsegrid {

struct SimulateFlags {
  Simulation simulation;
  std::string output;
  std::string bank;  ///< Empty for none.
  std::size_t templates = 32;
  bool json = false;
};

/// Writes the files and prints what was injected.
void simulate_command(const SimulateFlags& flags);

}  // namespace pulsegrid
