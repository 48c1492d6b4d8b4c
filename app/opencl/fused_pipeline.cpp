#include "app/opencl/fused_pipeline.hpp"

#include "app/opencl/fused_sources.hpp"
#include "app/transform/factors.hpp"

namespace pulsegrid::opencl {

FusedPipeline::FusedPipeline(Device& device, std::span<const cl::CommandQueue> queues,
                             const FusedLayout& layout, Batching batching)
    : device_(device),
      layout_(layout),
      buffers_(device.buffers(layout.buffer_sizes(batching))),
      programs_(device.build(fused_sources(layout))) {
  for (std::size_t lane = 0; lane < batching.lanes; ++lane) {
    lanes_.push_back(make_lane(queues[lane], std::span(buffers_).subspan(1 + lane * lane_buffers)));
  }
}

Lane FusedPipeline::make_lane(const cl::CommandQueue& queue, std::span<const cl::Buffer> buffers) const {
  const FusedPlan& plan = layout_.plan;
  const double samples = plan.padded;
  const auto pass = [&](std::size_t index, const char* name, const auto&... args) {
    return Launch(programs_[first_pass_program + index], name, plan.groups(plan.passes[index]), samples,
                  args...);
  };
  std::vector<Launch> launches{
      pass(0, "columns", buffers_[0], buffers[spectra], buffers[orbit_list]),
      {programs_[mean_program], "mean", 1, 0, buffers[spectra], buffers[orbit_list], buffers[mean_shares]}};
  if (plan.passes.size() == 3) launches.push_back(pass(1, "middle", buffers[spectra], buffers[mean_shares]));
  launches.push_back(pass(plan.passes.size() - 1, "rows", buffers[spectra], buffers[mean_shares],
                          buffers[power], buffers[grades], buffers[hit_list]));
  launches.emplace_back(programs_[screen_program], "pool", layout_.pool_groups, samples, buffers[grades],
                        buffers[cells]);
  launches.emplace_back(programs_[screen_program], "screen", layout_.screen_groups, samples, buffers[cells],
                        buffers[power], buffers[hit_list]);
  return {queue, buffers[orbit_list], buffers[hit_list],
          [&device = device_, queue, launches](TemplateRange batch) {
            for (const Launch& launch : launches) device.enqueue(queue, launch, batch);
          }};
}

void FusedPipeline::transform(const cl::Buffer& padded, const cl::Buffer& spare) const {
  const FusedPlan& plan = layout_.plan;
  const auto run = [&](std::size_t index, const char* name, const auto&... args) {
    device_.enqueue(lanes_[0].queue, {programs_[first_pass_program + plan.passes.size() + index], name,
                                      plan.groups(plan.passes[index]), 2.0 * plan.padded, args...});
  };
  const cl::Buffer& no_mean = buffers_[1 + mean_shares];
  run(0, "columns", padded, spare);
  if (plan.passes.size() == 3) run(1, "middle", spare, no_mean);
  run(plan.passes.size() - 1, "rows", spare, no_mean, padded);
}

void FusedPipeline::whiten(const Observation& observation) const {
  const Shape& shape = observation.shape;
  const cl::CommandQueue& queue = lanes_[0].queue;
  const cl::Buffer& series = buffers_[0];
  const cl::Buffer& first = buffers_[1 + power];
  const cl::Buffer& second = buffers_[1 + spectra];
  const cl::Buffer& flag = buffers_[1 + hit_list];
  const auto run = [&](FusedProgram program, const char* name, std::size_t items, double cost,
                       const auto&... args) {
    const std::size_t groups = divide_up(items, programs_[program].group_size);
    device_.enqueue(queue, {programs_[program], name, groups, cost * static_cast<double>(items), args...});
  };
  // What a window's median costs, in samples of a pass: sorting the band, and the bisection's reads.
  const double median_cost = 30 + shape.window / 40.0;

  cl_int noiseless = 0;
  queue.enqueueWriteBuffer(flag, CL_TRUE, 0, sizeof noiseless, &noiseless);
  queue.enqueueWriteBuffer(series, CL_TRUE, 0, sizeof(float) * shape.samples, observation.samples.data());
  run(whiten_program, "pad", shape.padded, 1, series, first);
  transform(first, second);
  run(whiten_program, "take_power", shape.bins(), 1, first, second);
  run(median_program, "flatten", shape.bins() - shape.window + 1, median_cost, second, first, flag);
  drain(queue);
  queue.enqueueReadBuffer(flag, CL_TRUE, 0, sizeof noiseless, &noiseless);
  if (noiseless != 0) throw noiseless_series_error();

  // The zapped bins can outweigh the spare buffer, so they go up in halves of it.
  const std::span zapped = observation.zapped;
  for (std::size_t done = 0, most = shape.bins() / 2; done < zapped.size(); done += most) {
    const auto part = zapped.subspan(done, std::min(most, zapped.size() - done));
    queue.enqueueWriteBuffer(second, CL_TRUE, 0, part.size_bytes(), part.data());
    run(whiten_program, "zap", part.size(), 1, second, static_cast<cl_int>(part.size()), first);
  }
  run(whiten_program, "unfold", shape.padded, 1, first, second);
  transform(second, first);
  run(whiten_program, "take_series", shape.samples, 1, second, series);
  drain(queue);
}

}  // namespace pulsegrid::opencl
