#include "app/opencl/runtime/device.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <numeric>
#include <thread>

#include "app/search/parallel.hpp"
#include "app/transform/factors.hpp"
#include "common/disk_cache.hpp"
#include "common/text.hpp"

namespace pulsegrid::opencl {
namespace {

constexpr const char* build_options = "-cl-std=CL1.2";

/// Enough for a bundle that alternates between two shapes.
constexpr std::size_t programs_kept = 24;

std::uint64_t total(std::span<const std::uint64_t> sizes) { return std::reduce(sizes.begin(), sizes.end()); }

std::uint64_t megabytes(std::uint64_t bytes) { return divide_up(bytes, 1'000'000); }

struct GroupTooLarge : std::exception {
  explicit GroupTooLarge(int most) : allowed(most) {}
  int allowed;
};

void require_launchable(const Program& built, const Source& source, const cl::Device& device) {
  const std::string names = built.program.getInfo<CL_PROGRAM_KERNEL_NAMES>();
  for (const auto name : split_words(names, ";")) {
    if (source.text().find(name) == std::string::npos) continue;  // A driver may list kernels of its own.
    const cl::Kernel kernel(built.program, std::string(name).c_str());
    const std::size_t allowed = kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device);
    if (allowed == 0 || allowed >= static_cast<std::size_t>(built.group_size)) continue;
    spdlog::debug("the driver allows {} only {} work-items of {}", name, allowed, built.group_size);
    throw GroupTooLarge(static_cast<int>(allowed));
  }
}

}  // namespace

Device::Device(const DeviceChoice& choice) : Device(find_device(choice.index), choice) {}

Device::Device(const FoundDevice& found, const DeviceChoice& choice)
    : device_(found.device),
      info_(found.info),
      has_memory_limit_(choice.memory_bytes),
      wants_small_batches_(choice.small_batches),
      context_(device_) {
  const auto lower = [](std::uint64_t& figure, std::optional<std::uint64_t> limit) {
    figure = std::min(figure, limit.value_or(figure));
  };
  lower(info_.global_memory_bytes, choice.memory_bytes);
  lower(info_.local_memory_bytes, choice.local_memory_bytes);
  lower(info_.max_work_group_size, choice.work_group_size);
}

std::string Device::identity() const {
  return fmt::format("{}\n{}\n{}\n{}\n", info_.platform_version, info_.name, info_.device_version,
                     info_.driver_version);
}

void Device::with_group_limits(const std::function<void(GroupLimits)>& set_up) const {
  const auto narrow = [](std::uint64_t figure) {
    return static_cast<int>(std::min<std::uint64_t>(figure, INT_MAX));
  };
  GroupLimits limits{narrow(info_.max_work_group_size), narrow(info_.local_memory_bytes)};
  while (true) {
    try {
      return set_up(limits);
    } catch (const GroupTooLarge& refusal) {
      limits.work_items = refusal.allowed;
    }
  }
}

std::uint64_t Device::memory_budget() const {
  return has_memory_limit_ ? info_.global_memory_bytes
                           : std::min(default_memory_bytes, info_.global_memory_bytes / 2);
}

double Device::launch_samples() const {
  // About 25 ms on the slowest integrated GPUs, for their units and clock. Drivers can misreport both.
  return (wants_small_batches_ ? 75.0 : 300.0) * std::clamp(info_.compute_units, 1U, 256U) *
         std::clamp(info_.clock_mhz, 500U, 3000U);
}

cl::Program Device::compile(const std::string& text) const {
  const std::string key = identity() + build_options + text;
  if (const auto binary = read_cached(key)) {
    try {
      cl::Program program(context_, {device_}, {{binary->begin(), binary->end()}});
      program.build(device_, build_options);
      return program;
    } catch (const cl::Error& error) {
      spdlog::debug("rebuilding a cached program: {}", call_failed(error.what(), error.err()).what());
    }
  }
  cl::Program program(context_, text);
  try {
    program.build(device_, build_options);
  } catch (const cl::BuildError& error) {
    throw Error(ExitCode::device_failed, "{} cannot build our kernels: {}\n{}", info_.name,
                call_failed(error.what(), error.err()).what(),
                program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_));
  }
  const auto binary = program.getInfo<CL_PROGRAM_BINARIES>().at(0);
  write_cached(key, {reinterpret_cast<const char*>(binary.data()), binary.size()});
  return program;
}

std::vector<Program> Device::build(std::span<const Source> sources) {
  std::vector<Program> built(sources.size());
  parallel_for(available_cores(), sources.size(), [&](std::size_t i) {
    const auto kept = std::ranges::find(
        programs_, sources[i].text(), [](const auto& entry) -> auto& { return entry.first; });
    built[i] = {kept != programs_.end() ? kept->second : compile(sources[i].text()), sources[i].group_size()};
  });
  for (std::size_t i = 0; i < sources.size(); ++i) {
    programs_.remove_if([&](const auto& entry) { return entry.first == sources[i].text(); });
    programs_.emplace_front(sources[i].text(), built[i].program);
  }
  programs_.resize(std::min(programs_.size(), programs_kept));
  // NVIDIA's compiler fits a kernel's registers to its required size, so nothing is gained by asking.
  if (info_.vendor_id != nvidia_vendor_id) {
    for (std::size_t i = 0; i < sources.size(); ++i) require_launchable(built[i], sources[i], device_);
  }
  return built;
}

std::vector<cl::Buffer> Device::buffers(std::span<const std::uint64_t> sizes,
                                        std::span<const std::uint64_t> reserved) {
  const std::uint64_t needed = total(sizes) + total(reserved);
  const std::uint64_t largest =
      std::reduce(reserved.begin(), reserved.end(), std::ranges::max(sizes), std::ranges::max);
  if (needed > info_.global_memory_bytes || largest > info_.max_allocation_bytes) {
    throw Error(
        ExitCode::out_of_memory,
        "the search needs {} MB on the device, {} MB of it in one piece, but {} allows {} MB and {} MB",
        megabytes(needed), megabytes(largest), info_.name, info_.global_memory_bytes / 1'000'000,
        info_.max_allocation_bytes / 1'000'000);
  }
  std::vector<std::uint64_t> grown = buffer_sizes_;
  grown.resize(std::max(grown.size(), sizes.size()));
  std::transform(sizes.begin(), sizes.end(), grown.begin(), grown.begin(), std::ranges::max);
  if (grown != buffer_sizes_) {
    buffers_.clear();
    buffer_sizes_.clear();
    if (total(grown) + total(reserved) > memory_budget()) grown.assign(sizes.begin(), sizes.end());
    for (const std::uint64_t size : grown) buffers_.emplace_back(context_, CL_MEM_READ_WRITE, size);
    buffer_sizes_ = grown;
    spdlog::debug("{} MB of buffers on the device", megabytes(total(grown)));
  }
  return buffers_;
}

void Device::enqueue(const cl::CommandQueue& queue, const Launch& launch, TemplateRange batch) const {
  const double slices = std::ceil(launch.samples * static_cast<double>(batch.count) / launch_samples());
  const std::size_t step = divide_up(launch.groups, static_cast<std::size_t>(std::max(1.0, slices)));
  for (std::size_t first = 0; first < launch.groups; first += step) {
    queue.enqueueNDRangeKernel(launch.kernel, {first * launch.group_size, batch.first},
                               {std::min(step, launch.groups - first) * launch.group_size, batch.count},
                               {launch.group_size, 1});
  }
}

cl::Event submit(const cl::CommandQueue& queue) {
  cl::Event marker;
  queue.enqueueMarkerWithWaitList(nullptr, &marker);
  queue.flush();
  return marker;
}

bool is_complete(const cl::Event& event) {
  const cl_int status = event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>();
  if (status < 0) throw call_failed("a kernel", status);
  return status == CL_COMPLETE;
}

void nap(const Stopwatch& waiting) {
  std::this_thread::sleep_for(
      std::chrono::duration<double>(std::clamp(waiting.elapsed_s() / 8, 50e-6, 1e-3)));
}

void drain(const cl::CommandQueue& queue) {
  const Stopwatch waiting;
  for (const cl::Event marker = submit(queue); !is_complete(marker);) nap(waiting);
}

}  // namespace pulsegrid::opencl
