#include "app/bank/survey.hpp"

#include <numeric>
#include <utility>

#include "app/search/parallel.hpp"

namespace pulsegrid {
namespace {

constexpr std::size_t batch_signals = 512;
/// One batch of each group is drawn by period, and the others by metric.
constexpr std::size_t group_batches = 8;
constexpr std::size_t group_signals = group_batches * batch_signals;
/// Banks from this size on outgrow the cache, unless their signals come in order.
constexpr std::size_t uncached_templates = 8000;
/// A signal pulls on a template up to this squared distance, in squared radii.
constexpr double pull_limit = 1.7;

/// Lloyd's method would weigh all signals alike, and so lower the mean loss. Coverage changes only at the
/// edge of a template's reach, so the signals there count most.
void add_pull(Tally& tally, const PhasePoint& from, const PhasePoint& signal, double squared) {
  const double weight = squared * squared * std::max(0.0, pull_limit - squared);
  tally.weight += weight;
  for (const auto part : {&EvenOdd::even, &EvenOdd::odd}) {
    const double leverage = weight * signal.length.*part * signal.length.*part;
    tally.shift.*part += weight * (signal.length.*part - from.length.*part);
    tally.leverage.*part += leverage;
    tally.turn.*part += leverage * (signal.angle.*part - from.angle.*part);
  }
}

}  // namespace

Surveyor::Surveyor(const PhaseSpace& space, std::uint32_t seed, unsigned threads,
                   std::function<void()> heartbeat)
    : space_(&space),
      sources_{SignalSource(space, Population::by_metric), SignalSource(space, Population::by_period)},
      seed_(seed),
      threads_(threads),
      heartbeat_(std::move(heartbeat)) {}

Survey Surveyor::survey(std::span<const PhasePoint> templates, double radius, std::size_t signals) {
  const Neighbours neighbours(*space_, templates, radius * std::sqrt(pull_limit));
  const std::size_t groups = (signals - 1) / group_signals + 1;
  const std::size_t groups_at_once = std::clamp<std::size_t>(2 * templates.size() / group_signals, 8, 256);
  const double period_share = 1 / static_cast<double>(groups * batch_signals);
  const PerPopulation<double> share{period_share / (group_batches - 1), period_share};
  const float remote_share = 1 / static_cast<float>(groups * group_signals);

  Survey survey{.tallies = std::vector<Tally>(templates.size()), .coverage = {1, 1}};
  for (std::size_t first = 0; first < groups; first += groups_at_once) {
    heartbeat_();
    draw(std::min(groups_at_once, groups - first) * group_batches);
    if (templates.size() >= uncached_templates) sort_into_strips();
    meet(neighbours, radius);
    const PerPopulation<bool> wants_missed{survey.missed[0].size() < templates.size(),
                                           survey.missed[1].size() < templates.size()};
    // Sums are rounded in one order, whatever the threads did.
    for (const auto& [signal, population, nearest, squared, next_squared] : encounters_) {
      Tally& tally = survey.tallies[nearest];
      add_pull(tally, templates[nearest], signal, squared);
      if (squared < pull_limit && next_squared >= pull_limit) tally.remote += remote_share;
      if (squared >= 1) {
        survey.coverage[population] -= share[population];
        if (wants_missed[population]) survey.missed[population].push_back(signal);
      } else if (next_squared >= 1) {
        tally.sole[population] += static_cast<float>(share[population]);
      }
    }
  }
  const Random random = next_random();
  for (auto& missed : survey.missed) {
    for (std::size_t i = missed.size(); i > 1; --i) {
      std::swap(missed[i - 1], missed[gsl_rng_uniform_int(random.get(), i)]);
    }
  }
  return survey;
}

std::vector<Orbit> Surveyor::draw_orbits(std::size_t count) {
  return sources_[0].draw_orbits(count, next_random());
}

Random Surveyor::next_random() { return signal_random(seed_, SignalUse::shaping, batches_drawn_++); }

void Surveyor::draw(std::size_t batches) {
  encounters_.resize(batches * batch_signals);
  parallel_for(threads_, batches, [&](std::size_t batch) {
    const Random random = signal_random(seed_, SignalUse::shaping, batches_drawn_ + batch);
    const std::uint32_t population = batch % group_batches == 0 ? 1 : 0;
    for (Encounter& encounter : std::span(encounters_).subspan(batch * batch_signals, batch_signals)) {
      encounter = {.signal = sources_[population].draw(random), .population = population};
    }
  });
  batches_drawn_ += batches;
}

void Surveyor::sort_into_strips() {
  constexpr std::size_t strips = 512;
  const double scale = (strips - 1) / (2 * space_->extent().even);
  const auto strip = [&](const Encounter& encounter) {
    return static_cast<int>((encounter.signal.length.even + space_->extent().even) * scale);
  };
  std::array<std::size_t, strips + 1> starts{};
  for (const Encounter& encounter : encounters_) ++starts[strip(encounter) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  unsorted_.resize(encounters_.size());
  unsorted_.swap(encounters_);
  for (const Encounter& encounter : unsorted_) encounters_[starts[strip(encounter)]++] = encounter;
}

void Surveyor::meet(const Neighbours& neighbours, double radius) {
  const double scale = 1 / (radius * radius);
  parallel_for(threads_, encounters_.size() / group_signals, [&](std::size_t group) {
    for (Encounter& encounter : std::span(encounters_).subspan(group * group_signals, group_signals)) {
      std::uint32_t nearest = 0;
      double least = 2 * pull_limit / scale;
      double next = least;
      neighbours.visit_near(encounter.signal, [&](std::uint32_t index, double squared) {
        nearest = squared < least ? index : nearest;
        next = std::min(next, std::max(least, squared));
        least = std::min(least, squared);
      });
      encounter.nearest = nearest;
      encounter.squared = static_cast<float>(least * scale);
      encounter.next_squared = static_cast<float>(next * scale);
    }
  });
}

}  // namespace pulsegrid
