#pragma once

#include <string>

#include "wrapper/supervision/app_run.hpp"

namespace pulsegrid::wrapper {

/// Says where a run crashed or hung, in whose code, and what it was doing. At most 16 KiB, as BOINC reports
/// only the last 63.
std::string crash_report(const Attempt& attempt, const RunEnding& ending);

}  // namespace pulsegrid::wrapper
