#include "app/bank/placement.hpp"

#include <utility>

namespace pulsegrid {
namespace {

constexpr int surveys_remembered = 8;
/// A new template needs this many surveys to settle and show its worth.
constexpr int surveys_on_trial = 4;
/// Of the bank, at once. Each that goes makes its neighbours worth more, which only a new survey can show.
constexpr std::size_t most_dropped_percent = 4;
/// Signals drawn by period crowd round a few templates, so they count for less.
constexpr float period_worth = 0.25F;
/// Signals that would be lost outright count for more, so that what goes uncovered is slivers and not holes.
constexpr float remote_worth = 8;

}  // namespace

std::vector<Orbit> Placement::orbits() const {
  std::vector<Orbit> bank;
  bank.reserve(points_.size());
  for (const PhasePoint& point : points_) bank.push_back(space_->orbit(point));
  return bank;
}

void Placement::add(std::span<const PhasePoint> signals, double count, double radius) {
  signals = signals.first(std::min(static_cast<std::size_t>(count), signals.size()));
  const Neighbours neighbours(*space_, signals, radius);
  std::vector<bool> kept(signals.size());
  for (std::size_t i = 0; i < signals.size(); ++i) {
    bool covered = false;
    neighbours.visit_near(signals[i], [&](std::uint32_t other, double squared) {
      covered = covered || (squared < radius * radius && kept[other]);
    });
    kept[i] = !covered;
    if (!covered) points_.push_back(signals[i]);
  }
  worths_.resize(points_.size());
}

void Placement::sort() {
  std::stable_sort(points_.begin() + 1, points_.end(),
                   [](const PhasePoint& a, const PhasePoint& b) { return a.length.even < b.length.even; });
  worths_.assign(points_.size(), {});
}

void Placement::move(std::span<const Tally> tallies, double step) {
  for (std::size_t i = 1; i < tallies.size(); ++i) {
    const Tally& tally = tallies[i];
    Worth& worth = worths_[i];
    const auto memory = static_cast<float>(std::min(++worth.surveys, surveys_remembered));
    for (const int population : {0, 1}) {
      worth.sole[population] += (tally.sole[population] - worth.sole[population]) / memory;
    }
    worth.remote += (tally.remote - worth.remote) / memory;
    if (tally.weight == 0) continue;
    // One period sets both angles, so they move by least squares together.
    const auto [length, angle] = points_[i];
    const double rate = space_->odd_rate(angle.even);
    const double turn =
        (tally.turn.even + rate * tally.turn.odd) / (tally.leverage.even + rate * rate * tally.leverage.odd);
    points_[i] = space_->confine({length.even + step * tally.shift.even / tally.weight,
                                  length.odd + step * tally.shift.odd / tally.weight},
                                 angle.even + step * turn);
  }
}

void Placement::thin(PerPopulation<double> spare) {
  std::vector<std::pair<float, std::uint32_t>> cheapest;
  for (std::uint32_t i = 1; i < worths_.size(); ++i) {
    const auto& [sole, remote, surveys] = worths_[i];
    if (surveys >= surveys_on_trial)
      cheapest.emplace_back(sole[0] + period_worth * sole[1] + remote_worth * remote, i);
  }
  const std::size_t most = std::min(cheapest.size(), points_.size() * most_dropped_percent / 100 + 1);
  std::partial_sort(cheapest.begin(), cheapest.begin() + static_cast<std::ptrdiff_t>(most), cheapest.end());

  std::vector<bool> dropped(points_.size());
  for (const auto& [worth, i] : std::span(cheapest).first(most)) {
    spare = {spare[0] - worths_[i].sole[0], spare[1] - worths_[i].sole[1]};
    if (spare[0] < 0 || spare[1] < 0) break;
    dropped[i] = true;
  }
  std::size_t kept = 0;
  for (std::size_t i = 0; i < dropped.size(); ++i) {
    if (dropped[i]) continue;
    points_[kept] = points_[i];
    worths_[kept++] = worths_[i];
  }
  points_.resize(kept);
  worths_.resize(kept);
}

}  // namespace pulsegrid
