#pragma once

#include <cstddef>
#include <functional>

namespace pulsegrid {

/// The cores that this process may run on.
unsigned available_cores();

/// The number that a user asked for, where 0 means all cores.
inline unsigned threads_for(unsigned wanted) { return wanted == 0 ? available_cores() : wanted; }

/// Calls work(0) to work(count - 1) on up to `threads` threads, the caller's among them.
void parallel_for(unsigned threads, std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace pulsegrid
