#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <vector>

#include "app/search/parallel.hpp"

namespace pulsegrid {

/// Calls work(worker, 0) to work(worker, count - 1) with a thread for each worker, which owns its buffers.
template <typename Worker, typename Work>
void share_among(std::vector<Worker>& workers, std::size_t count, Work work) {
  std::atomic<std::size_t> next = 0;
  const std::size_t busy = std::min(workers.size(), count);
  parallel_for(static_cast<unsigned>(busy), busy, [&](std::size_t worker) {
    for (std::size_t i = next++; i < count; i = next++) work(workers[worker], i);
  });
}

constexpr std::size_t pieces_of(std::size_t total, std::size_t piece) { return (total + piece - 1) / piece; }

}  // namespace pulsegrid
