#include "app/opencl/fused/tuning.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <limits>

#include "common/disk_cache.hpp"
#include "common/stopwatch.hpp"

namespace pulsegrid::opencl {
namespace {

/// A trial has this many of the largest batches for each lane.
constexpr std::size_t trial_batches = 128;

/// More launches cost the host's time, so they must win by more than noise does.
constexpr double worthwhile_share = 0.96;

std::string name_of(Batching batching) {
  return fmt::format("{} queues of {} templates", batching.lanes, batching.batch);
}

}  // namespace

Tuner::Tuner(Batching largest, std::string_view key)
    : key_(fmt::format("tuning {}\n{}", name_of(largest), key)) {
  // Smaller batches win where they stay in the device's cache, and one queue where two would share it.
  for (const Batching setting : {largest,
                                 {1, largest.batch},
                                 {largest.lanes, largest.batch / 3},
                                 {largest.lanes, largest.batch / 9}}) {
    if (setting.batch > 0 && std::ranges::count(settings_, setting) == 0) settings_.push_back(setting);
  }
  const auto cached = read_cached(key_);
  for (const Batching setting : settings_) {
    if (cached == name_of(setting) || settings_.size() == 1) best_ = setting;
  }
}

std::vector<Batching> Tuner::matching_settings(const TrialSearch& run, TemplateRange range,
                                               const CandidateList& candidates) const {
  std::vector<Batching> matching;
  std::vector<Hit> expected;
  for (const Batching setting : settings_) {
    CandidateList found(candidates.floors());
    run(setting, range, found, [](std::size_t) { return true; });
    if (matching.empty()) expected = found.hits();
    if (found.hits() == expected) {
      matching.push_back(setting);
    } else {
      spdlog::warn("the device gives other answers with {} than with {}", name_of(setting),
                   name_of(matching.front()));
    }
  }
  return matching;
}

void Tuner::search(const TrialSearch& run, TemplateRange range, CandidateList& candidates,
                   const ProgressCallback& on_progress) {
  bool wanted = true;
  const auto advance = [&](Batching setting, std::size_t count) {
    if (wanted)
      run(setting, {range.first, count}, candidates,
          [&](std::size_t done) { return wanted = on_progress(done); });
    range = {range.first + count, range.count - count};
  };

  const Batching largest = settings_.front();
  const std::size_t in_flight = largest.lanes * largest.batch;
  const std::size_t trial = trial_batches * in_flight;
  if (!best_ && range.count >= (settings_.size() + 1) * trial) {
    const auto settings = matching_settings(run, {range.first, 2 * in_flight}, candidates);
    advance(largest, trial);  // Untimed, as the floors are still rising.
    double best_s = std::numeric_limits<double>::infinity();
    Batching fastest = largest;
    for (const Batching setting : settings) {
      const Stopwatch stopwatch;
      advance(setting, trial);
      if (const double time_s = stopwatch.elapsed_s(); time_s < worthwhile_share * best_s)
        best_s = time_s, fastest = setting;
    }
    if (!wanted) return;
    best_ = fastest;
    spdlog::debug("tuned to {}", name_of(fastest));
    write_cached(key_, name_of(fastest));
  }
  advance(best_.value_or(largest), range.count);
}

}  // namespace pulsegrid::opencl
