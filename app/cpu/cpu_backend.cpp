#include "app/cpu/cpu_backend.hpp"

#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <optional>
#include <utility>

#include "app/cpu/steps.hpp"
#include "app/cpu/whitening.hpp"
#include "app/search/parallel.hpp"
#include "app/search/work_ledger.hpp"

namespace pulsegrid {
namespace {

/// A thread takes templates worth this many samples at once, so that short series do not queue for the lock.
constexpr std::size_t samples_per_turn = 1 << 20;

/// Each thread needs a workspace, and together they may take half of the machine's memory.
std::size_t affordable_threads(const Shape& shape) {
  const auto memory = static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
  return std::max<std::size_t>(1, memory / 2 / cpu::Workspace::bytes(shape));
}

class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(unsigned threads) : threads_(threads) {}

  [[nodiscard]] std::string description() const override {
    return fmt::format("cpu on {} thread{}", threads_, threads_ == 1 ? "" : "s");
  }

  void load(const Observation& observation) override {
    workspaces_.clear();  // Whitening needs their memory.
    series_ = LargeArray<float>();
    series_ = whiten_on_host(observation, threads_);
    sample_time_s_ = observation.sample_time_s;
    if (!plan_ || plan_->shape != observation.shape) plan_.emplace(observation.shape);
  }

  void search(std::span<const Orbit> bank, std::size_t first, CandidateList& candidates,
              const ProgressCallback& on_progress) override {
    const std::size_t workers =
        std::min({std::size_t{threads_}, affordable_threads(plan_->shape), bank.size() - first});
    while (workspaces_.size() < workers) workspaces_.emplace_back(*plan_);
    const std::size_t turn = std::max<std::size_t>(1, samples_per_turn / plan_->shape.padded);

    WorkLedger ledger(first, bank.size());
    std::mutex mutex;
    bool stopped = false;
    parallel_for(workers, workers, [&](std::size_t worker) {
      std::unique_lock lock(mutex);
      for (std::optional<TemplateRange> range; !stopped && (range = ledger.take(turn));) {
        CandidateList found(candidates.floors());
        lock.unlock();
        const auto failure = search_range(bank, *range, workspaces_[worker], found);
        lock.lock();
        if (std::exchange(stopped, true)) break;  // And it stays set if anything below throws.
        if (failure) std::rethrow_exception(failure);
        for (const Hit& hit : found.hits()) candidates.add(hit);
        ledger.finish(*range);
        stopped = !on_progress(ledger.done());
      }
    });
  }

 private:
  std::exception_ptr search_range(std::span<const Orbit> bank, TemplateRange range, cpu::Workspace& space,
                                  CandidateList& found) const try {
    for (std::size_t index = range.first; index < range.first + range.count; ++index) {
      const Demodulation demodulation = make_demodulation(bank[index], sample_time_s_, plan_->shape.samples);
      const Screen screen = make_screen(found.floors());
      const float mean = cpu::resample(*plan_, series_.span(), demodulation, space);
      cpu::transform_columns(*plan_, mean, space);
      cpu::transform_rows(*plan_, screen.scale, space);
      cpu::find_hits(*plan_, space, screen, static_cast<std::uint32_t>(index), found);
    }
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }

  unsigned threads_;
  double sample_time_s_ = 0;
  LargeArray<float> series_;
  std::optional<cpu::Plan> plan_;
  std::vector<cpu::Workspace> workspaces_;
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend(unsigned threads) { return std::make_unique<CpuBackend>(threads); }

std::uint64_t cpu_backend_bytes(const Shape& shape) {
  return std::max(host_whitening_bytes(shape), cpu::Workspace::bytes(shape) + sizeof(float) * shape.samples);
}

}  // namespace pulsegrid
