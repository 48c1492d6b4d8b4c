#pragma once

#include "common/app_interface/search_flags.hpp"

namespace pulsegrid {

/// Searches a simulated series on the backend and device of the flags, and on the CPU. Unless they agree it
/// throws ExitCode::device_failed, saying by how much they differ.
void run_self_test(const SearchFlags& flags);

}  // namespace pulsegrid
