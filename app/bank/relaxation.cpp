#include "app/bank/relaxation.hpp"

#include <numeric>

#include "app/bank/coverage.hpp"
#include "app/bank/neighbours.hpp"
#include "app/bank/survey.hpp"
#include "common/error.hpp"

namespace pulsegrid {
namespace {

constexpr std::size_t least_signals = 4096;

/// The coverage to aim for, so that measuring it on fresh signals seldom shows less than was asked.
double aim_for(double coverage) {
  const double error = std::sqrt(coverage * (1 - coverage) / default_coverage_signals);
  return coverage + std::min(3 * error, (1 - coverage) / 2);
}

class Relaxation {
 public:
  Relaxation(const PhaseSpace& space, const BankRequest& request, unsigned threads)
      : space_(&space),
        surveyor_(space, request.seed, threads),
        threads_(threads),
        mismatch_(request.mismatch),
        aim_(aim_for(request.coverage)),
        radius_(std::sqrt(-std::log(1 - request.mismatch))) {}

  [[nodiscard]] std::size_t size() const { return templates_.size(); }

  /// Keeps signals that no template covers (Harry, Allen and Sathyaprakash 2009). Returns false when done.
  bool place() {
    const Survey survey = look(2);
    bool short_of_aim = false;
    for (std::size_t population = 0; population < 2; ++population) {
      if (survey.coverage[population] >= aim_ * double{0.95}) continue;
      short_of_aim = true;
      add(survey.missed[population], size());
      break;
    }
    return short_of_aim;
  }

  /// Sets the radius so that distance and true overlap agree on how many signals are covered.
  void calibrate() {
    const auto signals = surveyor_.draw_orbits(Population::by_metric, least_signals);
    const auto losses = least_losses(*space_, orbits(), signals, threads_);
    const Neighbours neighbours(*space_, templates_, 1.5 * radius_);
    double loss_sum = 0;
    double squared_sum = 0;
    for (std::size_t i = 0; i < signals.size(); ++i) {
      if (std::abs(losses[i] / mismatch_ - 1) > 0.2) continue;
      double least = 2.25 * radius_ * radius_;
      neighbours.visit_near(space_->point(signals[i]),
                            [&](std::uint32_t, double squared) { least = std::min(least, squared); });
      loss_sum -= std::log(1 - losses[i]);
      squared_sum += least;
    }
    if (loss_sum > 0) radius_ = std::sqrt(-std::log(1 - mismatch_) * squared_sum / loss_sum);
  }

  /// Moves each template by `step` of the way to the centre of its signals, then changes their number.
  void relax(double signals_each, double step, double churn) {
    const Survey survey = look(signals_each);
    for (std::size_t i = 1; i < size(); ++i) move(i, survey.tallies[i], step);
    remove(survey, churn);
    for (std::size_t population = 0; population < 2; ++population) {
      const double deficit = aim_ - survey.coverage[population];
      if (deficit > 0)
        add(survey.missed[population],
            static_cast<std::size_t>(double{0.5} * deficit * static_cast<double>(size()) + 0.5));
    }
  }

  /// Adds templates if a close look shows too few. Returns false if none were needed.
  bool top_up() {
    const Survey survey = look(4, 16 * least_signals);
    for (std::size_t population = 0; population < 2; ++population) {
      const double deficit = aim_ - survey.coverage[population];
      if (deficit <= 0) continue;
      add(survey.missed[population], static_cast<std::size_t>(2 * deficit * static_cast<double>(size()) + 1));
      const Survey next = look(double{16});
      for (std::size_t i = 1; i < size(); ++i) move(i, next.tallies[i], double{0.2});
      return true;
    }
    return false;
  }

  [[nodiscard]] std::vector<Orbit> orbits() const {
    std::vector<Orbit> bank;
    bank.reserve(size());
    for (const PhasePoint& point : templates_) bank.push_back(space_->orbit(point));
    return bank;
  }

 private:
  Survey look(double signals_each, std::size_t at_least = least_signals) {
    return surveyor_.survey(
        templates_, radius_,
        std::max(at_least, static_cast<std::size_t>(signals_each * static_cast<double>(size()))));
  }

  void move(std::size_t index, const Tally& tally, double step) {
    PhasePoint& point = templates_[index];
    for (std::size_t p = 0; p < 2; ++p)
      worth_[index][p] +=
          (tally.sole[p] - worth_[index][p]) / static_cast<float>(std::min(ages_[index] + 1.0, double{8}));
    ++ages_[index];
    if (tally.weight == 0) return;
    const double rate = space_->odd_rate(point.angle.even);
    const double turn =
        (tally.turn.even + rate * tally.turn.odd) / (tally.leverage.even + rate * rate * tally.leverage.odd);
    point = space_->confine({point.length.even + step * tally.shift.even / tally.weight,
                             point.length.odd + step * tally.shift.odd / tally.weight},
                            point.angle.even + std::min(step, double{1.0}) * turn);
  }

  /// Adds up to `count` of the signals, but none that an earlier one covers.
  void add(std::span<const PhasePoint> signals, std::size_t count) {
    signals = signals.first(std::min(count, signals.size()));
    const Neighbours neighbours(*space_, signals, radius_);
    std::vector<bool> kept(signals.size());
    for (std::size_t i = 0; i < signals.size(); ++i) {
      bool covered = false;
      neighbours.visit_near(signals[i], [&](std::uint32_t other, double squared) {
        covered = covered || (kept[other] && squared < radius_ * radius_);
      });
      kept[i] = !covered;
      if (!covered) templates_.push_back(signals[i]);
    }
    worth_.resize(size());
    ages_.resize(size());
  }

  /// Drops the templates that cover least on their own, as far as coverage can be spared.
  void remove(const Survey& survey, double churn) {
    if (churn < 0) return;
    std::vector<std::pair<float, std::uint32_t>> order;
    for (std::uint32_t i = 1; i < size(); ++i) {
      if (ages_[i] >= double{4}) order.emplace_back(worth_[i][0] + double{0.33} * worth_[i][1], i);
    }
    std::sort(order.begin(), order.end());
    PerPopulation<double> spare{};
    for (std::size_t p = 0; p < 2; ++p)
      spare[p] = double{0.5} * std::max(0.0, survey.coverage[p] - aim_) + churn;
    std::vector<bool> dropped(size());
    std::size_t left = size() * double{0.02} + 1;
    for (const auto& [worth, i] : order) {
      for (std::size_t p = 0; p < 2; ++p) spare[p] -= worth_[i][p];
      if (spare[0] < 0 || spare[1] < 0 || left-- == 0) break;
      dropped[i] = true;
    }
    std::size_t kept = 0;
    for (std::size_t i = 0; i < dropped.size(); ++i) {
      if (dropped[i]) continue;
      templates_[kept] = templates_[i];
      ages_[kept] = ages_[i];
      worth_[kept++] = worth_[i];
    }
    templates_.resize(kept);
    worth_.resize(kept);
    ages_.resize(kept);
  }

  const PhaseSpace* space_;
  Surveyor surveyor_;
  unsigned threads_;
  double mismatch_;
  double aim_;
  double radius_;
  std::vector<PhasePoint> templates_{1};
  std::vector<PerPopulation<float>> worth_{1};
  std::vector<int> ages_{0};
};

}  // namespace

std::vector<Orbit> relaxed_bank(const PhaseSpace& space, const BankRequest& request,
                                std::size_t /*expected_size*/, unsigned threads,
                                const BankProgress& on_progress) {
  const auto report = [&](double done) {
    if (on_progress && !on_progress(done))
      throw Error(ExitCode::interrupted, "stopped while building the bank");
  };
  Relaxation relaxation(space, request, threads);
  while (relaxation.place()) report(0);
  relaxation.calibrate();
  const int rounds = double{80};
  for (int round = 0; round < rounds; ++round) {
    const double done = static_cast<double>(round) / rounds;
    report(done);
    relaxation.relax(double{16}, double{1.0} + (double{0.2} - double{1.0}) * done,
                     done > double{0.9} ? -1 : double{0.0} * (1 - done));
  }
  while (relaxation.top_up()) report(1);
  return relaxation.orbits();
}

}  // namespace pulsegrid
