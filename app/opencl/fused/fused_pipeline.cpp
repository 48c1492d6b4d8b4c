#include "app/opencl/fused/fused_pipeline.hpp"

#include "app/cpu/whitening.hpp"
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
  const cl::Buffer& receipts = buffers[receipt_list];
  std::vector<Launch> launches{pass(0, "columns", buffers_[0], buffers[spectra], buffers[orbit_list]),
                               {programs_[mean_program], "mean", 3, 0, buffers[spectra], buffers[orbit_list],
                                buffers[mean_shares], buffers_[0], receipts}};
  if (plan.passes.size() == 3) launches.push_back(pass(1, "middle", buffers[spectra], buffers[mean_shares]));
  launches.push_back(pass(plan.passes.size() - 1, "rows", buffers[spectra], buffers[mean_shares],
                          buffers[power], buffers[grades], buffers[hit_list]));
  launches.emplace_back(programs_[screen_program], "pool", layout_.pool_groups, samples, buffers[grades],
                        buffers[cells]);
  launches.emplace_back(programs_[screen_program], "screen", layout_.screen_groups, samples, buffers[cells],
                        buffers[power], buffers[hit_list], receipts);
  return {queue, buffers[orbit_list], buffers[hit_list], receipts, launches.back().groups,
          // NOLINTNEXTLINE(bugprone-exception-escape): as its OpenCL handles move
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

void FusedPipeline::run_step(FusedProgram program, const char* name, std::size_t items, double cost,
                             const auto&... args) const {
  const std::size_t groups = divide_up(items, programs_[program].group_size);
  device_.enqueue(lanes_[0].queue,
                  {programs_[program], name, groups, cost * static_cast<double>(items), args...});
}

void FusedPipeline::whiten(const Observation& observation, std::span<float> copy) const {
  const WhiteningSpace space{lanes_[0].queue, buffers_[0], buffers_[1 + power], buffers_[1 + spectra],
                             buffers_[1 + hit_list]};
  WhiteningAudit audit(observation, space.queue, space.first);
  flatten(observation, space, audit);
  restore_series(observation, space, audit, copy);
}

void FusedPipeline::flatten(const Observation& observation, const WhiteningSpace& space,
                            WhiteningAudit& audit) const {
  const Shape& shape = observation.shape;
  const auto& [queue, series, first, second, flag] = space;
  // What a window's median costs, in samples of a pass: sorting the band, and the bisection's reads.
  const double median_cost = 30 + shape.window / 40.0;

  cl_int noiseless = 0;
  queue.enqueueWriteBuffer(flag, CL_TRUE, 0, sizeof noiseless, &noiseless);
  queue.enqueueWriteBuffer(series, CL_TRUE, 0, sizeof(float) * shape.samples, observation.samples.data());
  run_step(whiten_program, "pad", shape.padded, 1, series, first);
  transform(first, second);
  run_step(whiten_program, "take_power", shape.bins(), 1, first, second);
  drain(queue);
  audit.read_raw_bins();
  run_step(median_program, "flatten", shape.bins() - shape.window + 1, median_cost, second, first, flag);
  queue.flush();
  audit.check_transform();
  drain(queue);
  queue.enqueueReadBuffer(flag, CL_TRUE, 0, sizeof noiseless, &noiseless);
  if (noiseless != 0) {
    // Bad input is never retried, so a device's word is not enough: the host throws if it agrees.
    std::ignore = whiten_on_host(observation, 1);
    throw wrong_answer("it found no noise in a series that has some");
  }

  // The zapped bins can outweigh the spare buffer, so they go up in halves of it.
  const std::span zapped = observation.zapped;
  for (std::size_t done = 0, most = shape.bins() / 2; done < zapped.size(); done += most) {
    const auto part = zapped.subspan(done, std::min(most, zapped.size() - done));
    queue.enqueueWriteBuffer(second, CL_TRUE, 0, part.size_bytes(), part.data());
    run_step(whiten_program, "zap", part.size(), 1, second, static_cast<cl_int>(part.size()), first);
  }
}

void FusedPipeline::restore_series(const Observation& observation, const WhiteningSpace& space,
                                   const WhiteningAudit& audit, std::span<float> copy) const {
  const Shape& shape = observation.shape;
  const auto& [queue, series, first, second, shares] = space;

  constexpr cl_int groups = WhiteningAudit::inverse_groups;
  device_.enqueue(queue, {programs_[whiten_program], "inverse_samples", groups, 1.0 * shape.padded, first,
                          audit.sample_place(), groups, shares});
  drain(queue);
  audit.check_flattened();
  run_step(whiten_program, "unfold", shape.padded, 1, first, second);
  transform(second, first);
  run_step(whiten_program, "take_series", shape.samples, 1, second, series);
  drain(queue);
  queue.enqueueReadBuffer(series, CL_TRUE, 0, copy.size_bytes(), copy.data());
  audit.check_series(shares, copy);
}

}  // namespace pulsegrid::opencl
