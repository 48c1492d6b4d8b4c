#include "app/bank/survey.hpp"

#include <limits>

#include "app/bank/neighbours.hpp"
#include "app/search/parallel.hpp"

namespace pulsegrid {
namespace {

constexpr std::size_t batch_signals = 512;
/// One batch in so many is drawn by period.
constexpr std::size_t period_batch_stride = 4;
constexpr std::size_t batches_at_once = 128;
/// A signal pulls on a template up to this squared distance, in squared radii.
const double pull_limit = double{1.8};
const double pull_power = double{1};

struct Encounter {
  PhasePoint signal;
  std::uint32_t nearest = 0;
  float squared = 0;  ///< The distance to it, in squared radii.
  float next_squared = 0;
};

Encounter meet(const Neighbours& neighbours, const PhasePoint& signal, double radius) {
  std::uint32_t nearest = 0;
  double least = std::numeric_limits<float>::max();
  double next = least;
  neighbours.visit_near(signal, [&](std::uint32_t index, double squared) {
    nearest = squared < least ? index : nearest;
    next = std::min(next, std::max(least, squared));
    least = std::min(least, squared);
  });
  const auto scale = static_cast<float>(1 / (radius * radius));
  return {signal, nearest, static_cast<float>(least) * scale, static_cast<float>(next) * scale};
}

/// Lloyd's method would weigh all signals alike, and so lower the mean loss. Coverage changes only at the
/// edge of a template's reach, so the signals there count most.
double pull(double squared) {
  return (pull_power == 0   ? 1
          : pull_power == 1 ? squared
          : pull_power == 2 ? squared * squared
                            : squared * squared * squared * squared) *
         (pull_limit - squared);
}

void add_pull(Tally& tally, const PhasePoint& from, const Encounter& encounter) {
  const double weight = pull(encounter.squared);
  const PhasePoint& to = encounter.signal;
  tally.weight += weight;
  for (const auto part : {&EvenOdd::even, &EvenOdd::odd}) {
    const double leverage = weight * to.length.*part * to.length.*part;
    tally.shift.*part += weight * (to.length.*part - from.length.*part);
    tally.leverage.*part += leverage;
    tally.turn.*part += leverage * (to.angle.*part - from.angle.*part);
  }
}

std::size_t population_of(std::size_t batch) { return batch % period_batch_stride == 0 ? 1 : 0; }

}  // namespace

Surveyor::Surveyor(const PhaseSpace& space, std::uint32_t seed, unsigned threads)
    : space_(&space),
      sources_{SignalSource(space, Population::by_metric), SignalSource(space, Population::by_period)},
      seed_(seed),
      threads_(threads) {}

Survey Surveyor::survey(std::span<const PhasePoint> templates, double radius, std::size_t signals) {
  const Neighbours neighbours(*space_, templates, radius * std::sqrt(pull_limit));
  const std::size_t groups = (signals - 1) / (batch_signals * period_batch_stride) + 1;
  const std::size_t batches = groups * period_batch_stride;
  const double period_share = 1 / static_cast<double>(groups * batch_signals);
  const PerPopulation<double> share{period_share / (period_batch_stride - 1), period_share};

  Survey survey{.tallies = std::vector<Tally>(templates.size()), .coverage = {1, 1}};
  std::vector<Encounter> encounters(std::min(batches, batches_at_once) * batch_signals);
  for (std::size_t first = 0; first < batches; first += batches_at_once) {
    const std::size_t count = std::min(batches_at_once, batches - first);
    parallel_for(threads_, count, [&](std::size_t batch) {
      const Random random = signal_random(seed_, SignalUse::shaping, batches_ + batch);
      const auto mine = std::span(encounters).subspan(batch * batch_signals, batch_signals);
      for (Encounter& encounter : mine) encounter.signal = sources_[population_of(batch)].draw(random);
      for (Encounter& encounter : mine) encounter = meet(neighbours, encounter.signal, radius);
    });
    batches_ += count;
    // Sums are rounded in one order, whatever the threads did.
    for (std::size_t i = 0; i < count * batch_signals; ++i) {
      const Encounter& encounter = encounters[i];
      const std::size_t population = population_of(i / batch_signals);
      Tally& tally = survey.tallies[encounter.nearest];
      if (encounter.squared < pull_limit) add_pull(tally, templates[encounter.nearest], encounter);
      if (encounter.squared >= 1) {
        survey.coverage[population] -= share[population];
        auto& missed = survey.missed[population];
        if (missed.size() < templates.size() + batch_signals) missed.push_back(encounter.signal);
      } else if (encounter.next_squared >= 1) {
        tally.sole[population] += static_cast<float>(share[population]);
      }
    }
  }
  return survey;
}

std::vector<Orbit> Surveyor::draw_orbits(Population population, std::size_t count) {
  return sources_[static_cast<std::size_t>(population)].draw_orbits(
      count, signal_random(seed_, SignalUse::shaping, batches_++));
}

}  // namespace pulsegrid
