#pragma once

#include <chrono>

namespace pulsegrid::client {

inline double system_time_unix_s() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

}  // namespace pulsegrid::client
