#pragma once

#include <functional>
#include <list>
#include <span>
#include <vector>

#include "app/opencl/backends.hpp"
#include "app/opencl/runtime/discovery.hpp"
#include "app/opencl/runtime/source.hpp"
#include "app/search/work_ledger.hpp"
#include "app/transform/fused_plan.hpp"
#include "common/stopwatch.hpp"

namespace pulsegrid::opencl {

struct Program {  // NOLINT(bugprone-exception-escape): as its OpenCL handles move
  cl::Program program;
  int group_size = 0;
};

/// A kernel with its arguments, and its size for one template.
struct Launch {
  template <typename... Args>
  Launch(const Program& program, const char* name, std::size_t group_count, double cost, const Args&... args)
      : kernel(program.program, name), group_size(program.group_size), groups(group_count), samples(cost) {
    cl_uint index = 0;
    (kernel.setArg(index++, args), ...);
  }

  cl::Kernel kernel;
  std::size_t group_size;
  std::size_t groups;
  double samples;  ///< It takes about as long as a pass of the transform over this many.
};

/// An opened device, with the programs and buffers that serve one series after another.
class Device {
 public:
  explicit Device(const DeviceChoice& choice);

  /// Its figures are lowered to what the choice allows.
  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] const cl::Context& context() const { return context_; }
  [[nodiscard]] cl::CommandQueue make_queue() const { return {context_, device_}; }

  [[nodiscard]] bool wants_small_batches() const { return wants_small_batches_; }

  /// Names the device and its driver in cache keys.
  [[nodiscard]] std::string identity() const;

  /// Calls `set_up`, which builds programs within the limits that it is given. A driver may allow a compiled
  /// kernel fewer work-items than its device: then `build` throws, and `set_up` is called again with fewer.
  void with_group_limits(const std::function<void(GroupLimits)>& set_up) const;

  /// What buffers should stay within.
  [[nodiscard]] std::uint64_t memory_budget() const;

  /// The most Launch::samples that one launch should have, to end long before a watchdog or a user notices.
  [[nodiscard]] double launch_samples() const;

  /// Builds side by side whatever is in neither the memory's cache nor the disk's. Call it from within
  /// `with_group_limits`.
  std::vector<Program> build(std::span<const Source> sources);

  /// Buffers of at least these sizes: the ones from the last call, if they are large enough. The caller must
  /// have let go of those. Too little memory is ExitCode::out_of_memory, with the amount. `reserved` are
  /// the buffers that a library will allocate beside them.
  std::vector<cl::Buffer> buffers(std::span<const std::uint64_t> sizes,
                                  std::span<const std::uint64_t> reserved = {});

  /// Enqueues a launch for a batch of templates, cut into as many slices as it takes to keep each one short.
  void enqueue(const cl::CommandQueue& queue, const Launch& launch, TemplateRange batch = {0, 1}) const;

 private:
  Device(const FoundDevice& found, const DeviceChoice& choice);
  [[nodiscard]] cl::Program compile(const std::string& text) const;

  cl::Device device_;
  DeviceInfo info_;
  bool has_memory_limit_;
  bool wants_small_batches_;
  cl::Context context_;
  std::list<std::pair<std::string, cl::Program>> programs_;  ///< By their text, the last used first.
  std::vector<cl::Buffer> buffers_;
  std::vector<std::uint64_t> buffer_sizes_;
};

/// Marks the end of what a queue holds, and sends it to the device.
cl::Event submit(const cl::CommandQueue& queue);

/// A failed command is a device failure.
bool is_complete(const cl::Event& event);

/// Sleeps for a small share of the time waited so far. Some drivers spin a core in their own waits.
void nap(const Stopwatch& waiting);

/// Sleeps until a queue has run dry.
void drain(const cl::CommandQueue& queue);

}  // namespace pulsegrid::opencl
