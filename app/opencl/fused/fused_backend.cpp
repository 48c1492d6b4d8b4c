#include <spdlog/spdlog.h>

#include <algorithm>
#include <numeric>
#include <optional>

#include "app/opencl/audit/candidate_audit.hpp"
#include "app/opencl/backends.hpp"
#include "app/opencl/fused/fused_pipeline.hpp"
#include "app/opencl/fused/tuning.hpp"

namespace pulsegrid::opencl {
namespace {

/// While one lane's kernel tails off or its round is collected, the other's fills the device.
constexpr std::size_t max_lanes = 2;

Batching largest_batching(const FusedLayout& layout, const Device& device) {
  if (device.wants_small_batches()) return {};
  const auto fits = [&](Batching batching, std::uint64_t bytes) {
    const auto sizes = layout.buffer_sizes(batching);
    return std::reduce(sizes.begin(), sizes.end()) <= bytes &&
           std::ranges::max(sizes) <= device.info().max_allocation_bytes;
  };
  // A second lane is worth a tenth of the time, so a large device may go past the budget for it.
  const std::uint64_t budget = device.memory_budget();
  const std::uint64_t for_lanes = std::max(budget, device.info().global_memory_bytes / 4);
  Batching batching{.lanes = fits({max_lanes, 1}, for_lanes) ? max_lanes : 1, .batch = 1};
  const double most = std::min<double>(max_batch, device.launch_samples() / layout.shape.padded);
  while (static_cast<double>(batching.batch + 1) <= most &&
         fits({batching.lanes, batching.batch + 1}, budget)) {
    ++batching.batch;
  }
  return batching;
}

class FusedBackend final : public Backend {
 public:
  explicit FusedBackend(const DeviceChoice& choice) : device_(choice) {
    while (queues_.size() < max_lanes) queues_.push_back(device_.make_queue());
  }

  [[nodiscard]] std::string description() const override { return "opencl on " + device_.info().name; }

  void load(const Observation& observation) override {
    reporting_failures([&] {
      if (!pipeline_ || shape_ != observation.shape) {
        device_.with_group_limits([&](GroupLimits limits) { set_up(observation.shape, limits); });
      }
      pipeline_->whiten(observation, audit_.begin(observation));
    });
  }

  void search(std::span<const Orbit> bank, std::size_t first, CandidateList& candidates,
              const ProgressCallback& on_progress) override {
    const auto run = [&](Batching setting, TemplateRange range, CandidateList& found,
                         const ProgressCallback& report) {
      run_rounds(pipeline_->lanes().first(setting.lanes),
                 {audit_.sample_time_s(), audit_.series(), setting.batch},
                 bank.first(range.first + range.count), range.first, found, report);
    };
    reporting_failures([&] {
      tuner_->search(run, {first, bank.size() - first}, candidates,
                     audit_.watching(bank, candidates, on_progress));
    });
  }

  void confirm(std::span<const Orbit> bank, const CandidateList& candidates) override {
    audit_.confirm(bank, candidates);
  }

 private:
  void set_up(const Shape& shape, GroupLimits limits) {
    pipeline_.reset();
    shape_ = shape;
    const FusedLayout layout(shape, limits);
    const Batching batching = largest_batching(layout, device_);
    spdlog::debug("passes {}; {} queues of {} templates", layout.plan.describe(), batching.lanes,
                  batching.batch);
    pipeline_.emplace(device_, queues_, layout, batching);
    tuner_.emplace(batching, device_.identity() + layout.plan.describe());
  }

  Device device_;
  std::vector<cl::CommandQueue> queues_;
  Shape shape_;
  CandidateAudit audit_;
  std::optional<FusedPipeline> pipeline_;
  std::optional<Tuner> tuner_;
};

}  // namespace

std::unique_ptr<Backend> make_fused_backend(const DeviceChoice& choice) {
  return reporting_failures([&] { return std::make_unique<FusedBackend>(choice); });
}

MemoryNeed fused_memory_need(const Shape& shape) {
  // The least that any GPU offers; other plans differ by a fraction of a percent.
  const auto sizes = FusedLayout(shape, {.work_items = 256, .local_bytes = 32 << 10}).buffer_sizes({});
  return {std::reduce(sizes.begin(), sizes.end()), std::ranges::max(sizes)};
}

}  // namespace pulsegrid::opencl
