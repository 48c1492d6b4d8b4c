#include "app/search/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace pulsegrid {

unsigned available_cores() {
  cpu_set_t cores;
  return ::sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void parallel_for(unsigned threads, std::size_t count, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  const auto drain = [&] {
    for (std::size_t i = next++; i < count; i = next++) work(i);
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min<std::size_t>(threads, count)) {
    others.push_back(std::async(std::launch::async, drain));
  }
  drain();
  for (auto& other : others) other.get();
}

}  // namespace pulsegrid
