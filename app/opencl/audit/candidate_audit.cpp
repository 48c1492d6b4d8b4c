#include "app/opencl/audit/candidate_audit.hpp"

#include <algorithm>
#include <map>

#include "app/opencl/audit/fourier_sum.hpp"
#include "app/opencl/audit/receipts.hpp"

namespace pulsegrid::opencl {
namespace {

/// A sample is one candidate, and as many more as can be had by reading this many values in all.
constexpr std::uint64_t values_per_sample = 1 << 22;

/// As in compare_results.
constexpr double sum_tolerance = 1e-3;

/// A hit names only its fundamental, which the sums of several highest harmonics share.
double nearest_sum(const Hit& hit, const Shape& shape, const std::function<double(std::uint32_t)>& power_at) {
  const auto level = static_cast<int>(hit.level);
  const auto harmonics = static_cast<std::uint32_t>(harmonics_at(level));
  double nearest = 0;
  for (std::uint32_t i = hit.bin * harmonics - harmonics / 2;
       fundamental_bin(i, level) == hit.bin && i < shape.harmonic_end; ++i) {
    double sum = 0;
    for (int sixteenths = 16; sixteenths > 0; sixteenths -= 16 >> level) {
      sum += power_at(harmonic_bin(i, sixteenths));
    }
    if (std::abs(sum - hit.sum) < std::abs(nearest - hit.sum) || nearest == 0) nearest = sum;
  }
  return nearest;
}

}  // namespace

std::span<float> CandidateAudit::begin(const Observation& observation) {
  background_ = {};
  if (shape_ != observation.shape) {
    shape_ = observation.shape;
    series_ = LargeArray<float>(shape_.samples);
    space_.reset();
  }
  sample_time_s_ = observation.sample_time_s;
  seen_.clear();
  has_started_early_ = false;
  return series_.span();
}

ProgressCallback CandidateAudit::watching(std::span<const Orbit> bank, const CandidateList& candidates,
                                          const ProgressCallback& on_progress) {
  return [this, bank, &candidates, on_progress](std::size_t done) {
    if (3 * done >= 2 * bank.size() && !std::exchange(has_started_early_, true)) {
      if (auto claims = take_sample(bank, candidates); !claims.empty()) {
        background_ = std::async(std::launch::async, [this, claims = std::move(claims)] { derive(claims); });
      }
    }
    return on_progress(done);
  };
}

void CandidateAudit::confirm(std::span<const Orbit> bank, const CandidateList& candidates) {
  if (background_.valid()) return background_.get();
  derive(take_sample(bank, candidates));
}

std::vector<CandidateAudit::Claim> CandidateAudit::take_sample(std::span<const Orbit> bank,
                                                               const CandidateList& candidates) {
  const std::vector<Hit> earlier = std::exchange(seen_, candidates.hits());
  std::vector<Claim> claims;
  std::uint64_t values = 0;
  // The strongest new one of each level, from the cheapest level up.
  for (const Hit& hit : seen_) {
    if (!claims.empty() && claims.back().hit.level == hit.level) continue;
    if (std::ranges::count(earlier, hit) > 0) continue;
    values += std::uint64_t{shape_.samples} << 2 * hit.level;
    if (!claims.empty() && values > values_per_sample) break;
    claims.push_back({hit, bank[hit.orbit]});
  }
  return claims;
}

void CandidateAudit::derive(const std::vector<Claim>& claims) {
  for (const auto& [hit, orbit] : claims) {
    if (!plan_ || !space_) space_.emplace(plan_.emplace(shape_));
    const cpu::Plan& plan = *plan_;
    cpu::Workspace& space = *space_;
    const float mean =
        cpu::resample(plan, series(), make_demodulation(orbit, sample_time_s_, shape_.samples), space);
    std::map<std::uint32_t, double> powers{{0, 0}};
    const double sum = nearest_sum(hit, shape_, [&](std::uint32_t bin) {
      if (!powers.contains(bin)) powers[bin] = std::norm(fourier_sum(plan, space, mean, bin));
      return powers[bin];
    });
    require_close(fmt::format("the power of the candidate in bin {} of template {}", hit.bin, hit.orbit + 1),
                  hit.sum, sum, sum_tolerance * std::max(1.0, sum));
  }
}

}  // namespace pulsegrid::opencl
