#pragma once

// Feeds templates to a device in rounds. The host sleeps through a round, then collects its hits and starts
// the next with higher floors. Lanes run their rounds side by side, so the device is never left waiting.
// No hit is accepted before every receipt of its round has been checked.

#include <functional>
#include <span>

#include "app/opencl/audit/receipts.hpp"
#include "app/opencl/hit_list.hpp"
#include "app/opencl/runtime/device.hpp"

namespace pulsegrid::opencl {

inline constexpr std::size_t max_round_templates = 1 << 14;
inline constexpr std::size_t max_batch = max_round_templates / 4;
inline constexpr std::size_t orbit_list_bytes = max_round_templates * sizeof(Demodulation);
inline constexpr std::size_t receipt_list_bytes = max_round_templates * sizeof(Receipt);

struct Lane {  // NOLINT(bugprone-exception-escape): as its OpenCL handles move
  cl::CommandQueue queue;
  cl::Buffer orbits;    ///< The round's Demodulations.
  cl::Buffer hits;      ///< A HitList, whose hits name their template by its place in the round.
  cl::Buffer receipts;  ///< One for each template of the round.
  std::size_t last_kernel_groups = 0;  ///< For each template.
  /// Enqueues the kernels for one batch of the round.
  std::function<void(TemplateRange batch)> enqueue;
};

struct RoundSettings {
  double sample_time_s = 0;
  std::span<const float> series;  ///< The host's copy of the whitened series.
  std::size_t batch = 1;          ///< The templates that a lane takes at once.
};

/// Backend::search, on these lanes.
void run_rounds(std::span<const Lane> lanes, const RoundSettings& settings, std::span<const Orbit> bank,
                std::size_t first, CandidateList& candidates, const ProgressCallback& on_progress);

}  // namespace pulsegrid::opencl
