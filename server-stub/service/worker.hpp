#pragma once

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace pulsegrid::server {

/// A thread that takes jobs in the order they come, several at once if many are waiting.
template <typename Job>
class Worker {
 public:
  struct Limits {
    std::size_t waiting = 0;
    std::size_t at_once = 1;
  };

  /// `work` must not throw. It also runs with no jobs, when a second has passed without any.
  Worker(Limits limits, std::function<void(std::vector<Job>&)> work)
      : limits_(limits),
        work_(std::move(work)),
        thread_([this](const std::stop_token& stop) { run(stop); }) {}

  /// Returns false if too many are waiting. Jobs that still wait when this object goes are dropped.
  [[nodiscard]] bool add(Job job) {
    {
      const std::scoped_lock lock(mutex_);
      if (waiting_.size() >= limits_.waiting) return false;
      waiting_.push_back(std::move(job));
    }
    wake_.notify_one();
    return true;
  }

 private:
  void run(const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      std::vector<Job> jobs;
      std::unique_lock lock(mutex_);
      wake_.wait_for(lock, stop, std::chrono::seconds(1), [this] { return !waiting_.empty(); });
      // Taking all would put callers in step: each would wait here, and then this thread would wait for them.
      const auto count = std::min(limits_.at_once, (waiting_.size() + 1) / 2);
      for (; jobs.size() < count; waiting_.pop_front()) {
        jobs.push_back(std::move(waiting_.front()));
      }
      lock.unlock();
      work_(jobs);
    }
  }

  Limits limits_;
  std::function<void(std::vector<Job>&)> work_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  std::deque<Job> waiting_;
  std::jthread thread_;
};

}  // namespace pulsegrid::server
