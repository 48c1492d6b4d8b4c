#pragma once

#include <string_view>

#include "tests/support/fake_driver/setup.hpp"

namespace pulsegrid::fake {

const Setup& setup();

/// Adds a line to the file named like the library with ".log" added.
void log_event(std::string_view line);

/// Counts an arrival at a call or a kernel, and crashes, hangs or sleeps if a fault says so. Any other fault
/// that strikes is returned for the caller to carry out.
const Fault* arrive_at(std::string_view place);

}  // namespace pulsegrid::fake
