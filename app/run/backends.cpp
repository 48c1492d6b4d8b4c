#include "app/run/backends.hpp"

#include <spdlog/spdlog.h>

#include <cmath>

#include "app/cpu/cpu_backend.hpp"
#include "app/opencl/backends.hpp"
#include "app/search/parallel.hpp"

namespace pulsegrid {

namespace {

class WithCpuStandIn final : public Backend {
 public:
  WithCpuStandIn(std::unique_ptr<Backend> preferred, unsigned threads)
      : preferred_(std::move(preferred)), cpu_(make_cpu_backend(threads)) {}

  [[nodiscard]] std::string description() const override { return current_->description(); }

  void load(const Observation& observation) override {
    try {
      current_ = preferred_.get();
      current_->load(observation);
    } catch (const UnsupportedShape& reason) {
      spdlog::warn("{}; using the cpu backend for this series", reason.what());
      current_ = cpu_.get();
      current_->load(observation);
    }
  }

  void search(std::span<const Orbit> bank, std::size_t first, CandidateList& candidates,
              const ProgressCallback& on_progress) override {
    current_->search(bank, first, candidates, on_progress);
  }

  void confirm(std::span<const Orbit> bank, const CandidateList& candidates) override {
    current_->confirm(bank, candidates);
  }

 private:
  std::unique_ptr<Backend> preferred_;
  std::unique_ptr<Backend> cpu_;
  Backend* current_ = preferred_.get();
};

bool has_gpu() {
  const DeviceList list = opencl::list_devices();
  if (!list.devices.empty() && list.devices.front().is_gpu) return true;
  spdlog::info("searching on the CPU: {}", list.devices.empty() ? list.problem : "OpenCL offers no GPU");
  return false;
}

}  // namespace

std::unique_ptr<Backend> make_backend(const SearchFlags& flags) {
  const unsigned threads = threads_for(flags.threads);
  if (flags.backend == "cpu" || (flags.may_use_cpu() && !has_gpu())) {
    return make_cpu_backend(threads);
  }
  opencl::DeviceChoice choice{.index = flags.device, .small_batches = flags.small_batches};
  if (flags.device_memory_mb) choice.memory_bytes = *flags.device_memory_mb * std::uint64_t{1'000'000};
  auto backend = flags.backend == "clfft" ? opencl::make_clfft_backend(choice, threads)
                                          : opencl::make_fused_backend(choice);
  return std::make_unique<WithCpuStandIn>(std::move(backend), threads);
}

WorkNeeds estimate_needs(std::span<const Shape> shapes, std::size_t templates) {
  constexpr std::uint64_t program_bytes = 64 << 20;
  WorkNeeds needs{.series = shapes.size(), .templates = templates};
  for (const Shape& shape : shapes) {
    const double per_template =
        25.0 * shape.samples + 2.5 * shape.padded * std::log2(shape.padded) + 16.0 * shape.harmonic_end;
    needs.operations += per_template * static_cast<double>(needs.templates);
    // This series and the next are in memory together.
    const std::uint64_t inputs = 2 * sizeof(float) * shape.samples + 2 * sizeof(Orbit) * needs.templates;
    needs.host_memory_bytes =
        std::max(needs.host_memory_bytes, program_bytes + inputs + cpu_backend_bytes(shape));
    const opencl::MemoryNeed device = opencl::fused_memory_need(shape);
    needs.device_memory_bytes = std::max(needs.device_memory_bytes, device.total_bytes);
    needs.device_allocation_bytes = std::max(needs.device_allocation_bytes, device.largest_buffer_bytes);
  }
  return needs;
}

}  // namespace pulsegrid
