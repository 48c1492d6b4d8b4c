#pragma once

#include <future>
#include <optional>

#include "app/cpu/steps.hpp"
#include "app/search/backend.hpp"

namespace pulsegrid::opencl {

/// Keeps the host's copy of a whitened series, and re-derives a sample of a device's candidates from it.
class CandidateAudit {
 public:
  /// Starts on a series, and returns the place for its whitened samples.
  std::span<float> begin(const Observation& observation);

  [[nodiscard]] std::span<const float> series() const { return series_.span(); }
  [[nodiscard]] double sample_time_s() const { return sample_time_s_; }

  /// `on_progress`, but late in the bank it also starts a sample in the background, so that the device need
  /// not wait for confirm() at the end.
  ProgressCallback watching(std::span<const Orbit> bank, const CandidateList& candidates,
                            const ProgressCallback& on_progress);

  /// Backend::confirm.
  void confirm(std::span<const Orbit> bank, const CandidateList& candidates);

 private:
  struct Claim {
    Hit hit;
    Orbit orbit;
  };
  std::vector<Claim> take_sample(std::span<const Orbit> bank, const CandidateList& candidates);
  void derive(const std::vector<Claim>& claims);

  Shape shape_;
  double sample_time_s_ = 0;
  LargeArray<float> series_;
  std::optional<cpu::Plan> plan_;
  std::optional<cpu::Workspace> space_;
  std::vector<Hit> seen_;  ///< The candidates when the last sample was taken.
  bool has_started_early_ = false;
  std::future<void> background_;  ///< Last, as it uses the others until it ends.
};

}  // namespace pulsegrid::opencl
