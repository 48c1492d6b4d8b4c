#pragma once

namespace pulsegrid {

/// From now on a fatal signal, on any thread, first writes a CrashRecord to this file.
void record_crashes(int descriptor);

/// A driver's compiler may have put its own handlers in place of ours. Does nothing before record_crashes.
void reclaim_crash_signals();

}  // namespace pulsegrid
