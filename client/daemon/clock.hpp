#pragma once

#include <ctime>

namespace pulsegrid::client {

inline double read_clock_s(clockid_t clock) {
  timespec time{};
  ::clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

/// Goes on while the computer sleeps, and cannot be set. Every wait is measured on it.
inline double steady_time_s() { return read_clock_s(CLOCK_BOOTTIME); }

inline double system_time_unix_s() { return read_clock_s(CLOCK_REALTIME); }

}  // namespace pulsegrid::client
