#include <array>
#include <optional>

#include "app/cpu/whitening.hpp"
#include "app/opencl/audit/candidate_audit.hpp"
#include "app/opencl/backends.hpp"
#include "app/opencl/rounds.hpp"
#include "app/transform/factors.hpp"
#include "embedded/plain_cl.hpp"

#include <clFFT.h>

#define CLFFT(name) PULSEGRID_LATE_BOUND("libclFFT.so.2", name)
#define CALL_CLFFT(name, ...) check(#name, CLFFT(name)(__VA_ARGS__))

namespace pulsegrid::opencl {
namespace {

/// clFFT's limit for real transforms in single precision.
constexpr std::uint32_t max_clfft_length = 1 << 24;
constexpr int samples_per_work_item = 16;

void check(const char* call, clfftStatus status) {
  if (status == CLFFT_NOTIMPLEMENTED) throw UnsupportedShape(fmt::format("{} cannot do this length", call));
  if (status != CLFFT_SUCCESS) throw call_failed(call, status);
}

/// A plan, with clFFT's global state, which holds every program that it has built. One lives at a time.
struct ClfftPlan {
  ClfftPlan() {
    clfftSetupData setup;
    clfftInitSetupData(&setup);
    CALL_CLFFT(clfftSetup, &setup);
  }
  ClfftPlan(const ClfftPlan&) = delete;
  ClfftPlan& operator=(const ClfftPlan&) = delete;
  ~ClfftPlan() {
    if (handle != 0) destroy(&handle);  // The teardown would crash on a plan that has parts.
    teardown();
  }

  decltype(&::clfftDestroyPlan) destroy = CLFFT(clfftDestroyPlan);
  decltype(&::clfftTeardown) teardown = CLFFT(clfftTeardown);
  clfftPlanHandle handle = 0;
};

class ClfftTransform {
 public:
  ClfftTransform(const Device& device, cl::CommandQueue queue, std::size_t length)
      : queue_(std::move(queue)) {
    if (length > max_clfft_length) {
      throw UnsupportedShape(
          fmt::format("clFFT cannot do {} points: its limit is {}", length, max_clfft_length));
    }
    CALL_CLFFT(clfftCreateDefaultPlan, &plan_.handle, device.context()(), CLFFT_1D, &length);
    CALL_CLFFT(clfftSetLayout, plan_.handle, CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED);
    CALL_CLFFT(clfftSetResultLocation, plan_.handle, CLFFT_OUTOFPLACE);
    CALL_CLFFT(clfftBakePlan, plan_.handle, 1, &queue_(), nullptr, nullptr);
    // It allocates two buffers for itself at the first transform, and tells the size of only one. The other
    // is as large, or holds the series as complex numbers.
    std::size_t told_bytes = 0;
    CALL_CLFFT(clfftGetTmpBufSize, plan_.handle, &told_bytes);
    scratch_bytes_ = {told_bytes, told_bytes > 0 ? told_bytes : sizeof(cl_float2) * length};
  }

  [[nodiscard]] std::span<const std::uint64_t> scratch_bytes() const { return scratch_bytes_; }

  void enqueue(cl::Buffer real, cl::Buffer bins) {
    CALL_CLFFT(clfftEnqueueTransform, plan_.handle, CLFFT_FORWARD, 1, &queue_(), 0, nullptr, nullptr, &real(),
               &bins(), nullptr);
  }

 private:
  cl::CommandQueue queue_;
  ClfftPlan plan_;
  std::array<std::uint64_t, 2> scratch_bytes_{};
};

class ClfftBackend final : public Backend {
 public:
  ClfftBackend(const DeviceChoice& choice, unsigned threads) : device_(choice), threads_(threads) {}

  [[nodiscard]] std::string description() const override { return "clfft on " + device_.info().name; }

  void load(const Observation& observation) override {
    reporting_failures([&] {
      if (!lane_ || shape_ != observation.shape) set_up(observation.shape);
      const auto whitened = whiten_on_host(observation, threads_);
      std::ranges::copy(whitened.span(), audit_.begin(observation).begin());
      queue_.enqueueWriteBuffer(series_, CL_TRUE, 0, whitened.span().size_bytes(), whitened.data());
    });
  }

  void search(std::span<const Orbit> bank, std::size_t first, CandidateList& candidates,
              const ProgressCallback& on_progress) override {
    reporting_failures([&] {
      run_rounds({&*lane_, 1}, {audit_.sample_time_s(), audit_.series()}, bank, first, candidates,
                 audit_.watching(bank, candidates, on_progress));
    });
  }

  void confirm(std::span<const Orbit> bank, const CandidateList& candidates) override {
    audit_.confirm(bank, candidates);
  }

 private:
  enum Buffer : std::size_t {
    series,
    padded,
    bins,
    power,
    partial_sums,
    mean,
    orbits,
    hits,
    partial_terms,
    receipt_list
  };

  void set_up(const Shape& shape) {
    lane_.reset();
    series_ = cl::Buffer();
    shape_ = shape;
    transform_.reset();
    const ClfftTransform& transform = transform_.emplace(device_, queue_, shape.padded);
    device_.with_group_limits(
        [&](GroupLimits limits) { make_lane(shape, limits.usual_group_size(), transform); });
  }

  void make_lane(const Shape& shape, int group_size, const ClfftTransform& transform) {
    const auto groups = [&](std::size_t items) { return divide_up(items, group_size); };
    const std::size_t sums = groups(divide_up(shape.samples, samples_per_work_item));
    const auto buffers = device_.buffers(
        std::vector<std::uint64_t>{sizeof(float) * shape.samples, sizeof(float) * shape.padded,
                                   2 * sizeof(float) * shape.bins(), sizeof(float) * shape.bins(),
                                   sizeof(float) * sums, sizeof(float), orbit_list_bytes, hit_list_bytes,
                                   sizeof(cl_float4) * groups(shape.padded), receipt_list_bytes},
        transform.scratch_bytes());
    const cl::Buffer& receipts = buffers[receipt_list];
    const Source source = Source(group_size)
                              .add_demodulation(shape)
                              .add_harmonics(shape, 1, 0)
                              .define("PADDED", shape.padded)
                              .define("PLAIN_TURNS", samples_per_work_item)
                              .define("PARTIAL_SUMS", sums)
                              .add(embedded::plain_cl);
    const Program program = device_.build({&source, 1}).front();
    const double cost = shape.padded;
    const std::vector<Launch> before{
        {program, "resample", sums, cost, buffers[series], buffers[orbits], buffers[padded],
         buffers[partial_sums]},
        {program, "find_mean", 1, 0, buffers[partial_sums], buffers[orbits], buffers[mean]},
        {program, "pad", groups(shape.padded), cost, buffers[mean], buffers[orbits], buffers[padded],
         buffers[partial_terms], receipts}};
    const std::vector<Launch> after{{program, "take_power", groups(shape.harmonic_end + 1), cost,
                                     buffers[bins], buffers[power], buffers[partial_terms], receipts},
                                    {program, "sum_harmonics", groups(shape.harmonic_end), cost,
                                     buffers[power], buffers[hits], receipts}};

    series_ = buffers[series];
    // NOLINTNEXTLINE(bugprone-exception-escape): as its OpenCL handles move
    const auto enqueue = [=, this](TemplateRange one) {
      for (const Launch& launch : before) device_.enqueue(queue_, launch, one);
      transform_->enqueue(buffers[padded], buffers[bins]);
      for (const Launch& launch : after) device_.enqueue(queue_, launch, one);
    };
    lane_ = {queue_, buffers[orbits], buffers[hits], receipts, after.back().groups, enqueue};
  }

  Device device_;
  unsigned threads_;
  cl::CommandQueue queue_ = device_.make_queue();
  Shape shape_;
  CandidateAudit audit_;
  std::optional<ClfftTransform> transform_;
  cl::Buffer series_;
  std::optional<Lane> lane_;
};

}  // namespace

std::unique_ptr<Backend> make_clfft_backend(const DeviceChoice& choice, unsigned threads) {
  return reporting_failures([&] { return std::make_unique<ClfftBackend>(choice, threads); });
}

}  // namespace pulsegrid::opencl
