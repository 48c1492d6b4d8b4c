#include "app/bank/coverage.hpp"

#include <gsl/gsl_integration.h>

#include <complex>
#include <memory>
#include <numbers>

#include "app/bank/neighbours.hpp"
#include "app/search/parallel.hpp"

namespace pulsegrid {
namespace {

/// A loss is about 1 - exp(-squared distance), so this is well past max_mismatch.
constexpr double trial_reach = 1.3;
/// Distance ranks templates nearly as overlap does, so only the nearest few are worth an overlap.
constexpr std::size_t most_trials = 6;
constexpr std::size_t signals_per_turn = 256;

double least_loss(const Overlap& overlap, std::span<const Orbit> bank, const Orbit& signal,
                  std::vector<std::pair<double, std::uint32_t>>& near) {
  const auto trials = static_cast<std::ptrdiff_t>(std::min(most_trials, near.size()));
  std::partial_sort(near.begin(), near.begin() + trials, near.end());
  const auto curve = overlap.phase_curve(signal);
  double least = 1;
  for (const auto& [squared, index] : std::span(near).first(trials)) {
    if (squared > 1.5 * near.front().first + 0.02) break;
    least = std::min(least, overlap.loss(curve, bank[index]));
  }
  return least;
}

}  // namespace

Overlap::Overlap(const BankRegion& region) : region_(region) {
  // Enough for the fourth harmonic of the shortest orbit.
  const auto count =
      static_cast<std::size_t>(16 + 2 * std::numbers::pi * region.duration_s / region.min_period_s);
  const std::unique_ptr<gsl_integration_glfixed_table, decltype(&gsl_integration_glfixed_table_free)> table(
      gsl_integration_glfixed_table_alloc(count), gsl_integration_glfixed_table_free);
  times_.resize(count);
  weights_.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    gsl_integration_glfixed_point(-1, 1, i, &times_[i], &weights_[i], table.get());
    weights_[i] /= 2;
  }
}

std::vector<double> Overlap::phase_curve(const Orbit& orbit) const {
  const double amplitude_rad = 2 * std::numbers::pi * region_.max_frequency_hz * orbit.radius_lt_s;
  const double x = std::numbers::pi * region_.duration_s / orbit.period_s;
  std::vector<double> curve(times_.size());
  double mean = 0;
  double slope = 0;
  double spread = 0;
  for (std::size_t i = 0; i < curve.size(); ++i) {
    curve[i] = amplitude_rad * std::sin(x * (times_[i] + 1) + orbit.phase_rad);
    mean += weights_[i] * curve[i];
    slope += weights_[i] * times_[i] * curve[i];
    spread += weights_[i] * times_[i] * times_[i];
  }
  for (std::size_t i = 0; i < curve.size(); ++i) curve[i] -= mean + slope / spread * times_[i];
  return curve;
}

double Overlap::loss(std::span<const double> signal_curve, const Orbit& trial) const {
  const auto curve = phase_curve(trial);
  double best = 0;
  double slope = 0;  // A change of frequency. The peak is near zero, and Newton's method climbs it.
  for (int attempt = 0; attempt < 8; ++attempt) {
    std::complex<double> sum;
    std::complex<double> first_moment;
    std::complex<double> second_moment;
    for (std::size_t i = 0; i < curve.size(); ++i) {
      const auto term = std::polar(weights_[i], signal_curve[i] - curve[i] - slope * times_[i]);
      sum += term;
      first_moment += term * times_[i];
      second_moment += term * (times_[i] * times_[i]);
    }
    const double rise = (first_moment * std::conj(sum)).imag();
    const double bend = std::max(0.02, (second_moment * std::conj(sum)).real() - std::norm(first_moment));
    best = std::max(best, std::norm(sum));
    if (rise * rise < 1e-5 * bend) break;
    slope += std::clamp(rise / bend, -1.0, 1.0);
  }
  return std::max(0.0, 1 - best);
}

std::vector<double> least_losses(const PhaseSpace& space, std::span<const Orbit> bank,
                                 std::span<const Orbit> signals, unsigned threads) {
  std::vector<PhasePoint> points;
  points.reserve(bank.size());
  for (const Orbit& orbit : bank) points.push_back(space.point(orbit));
  const Neighbours neighbours(space, points, trial_reach);
  const Overlap overlap(space.region());

  std::vector<double> losses(signals.size());
  parallel_for(threads, signals.size() / signals_per_turn + 1, [&](std::size_t turn) {
    std::vector<std::pair<double, std::uint32_t>> near;
    for (std::size_t i = turn * signals_per_turn; i < std::min(signals.size(), (turn + 1) * signals_per_turn);
         ++i) {
      near.clear();
      neighbours.visit_near(space.point(signals[i]), [&](std::uint32_t index, double squared) {
        if (squared < trial_reach * trial_reach) near.emplace_back(squared, index);
      });
      losses[i] = least_loss(overlap, bank, signals[i], near);
    }
  });
  return losses;
}

}  // namespace pulsegrid
