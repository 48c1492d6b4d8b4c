#pragma once

// A candidate in the terms of timing software, which delays pulses by +A1 sin(2 pi (T - TASC) / PB).

#include <string>

#include "app/tool/report/portrait.hpp"

namespace pulsegrid {

/// For TEMPO, TEMPO2, PINT and dspsr.
std::string par_file(const Portrait& portrait);

struct FoldCommand {
  std::string command;
  std::string caveat;  ///< Empty if there is none.
};

FoldCommand prepfold_command(const Portrait& portrait);

}  // namespace pulsegrid
