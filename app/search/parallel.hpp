#pragma once

#include <cstddef>
#include <functional>

namespace pulsegrid {

/// The cores that this process may run on.
unsigned available_cores();

/// Calls work(0) to work(count - 1) on up to `threads` threads, the caller's among them.
void parallel_for(unsigned threads, std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace pulsegrid
