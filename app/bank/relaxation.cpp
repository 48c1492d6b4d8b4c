#include "app/bank/relaxation.hpp"

#include "app/bank/coverage.hpp"
#include "app/bank/placement.hpp"
#include "common/error.hpp"

namespace pulsegrid {
namespace {

constexpr std::size_t least_signals = 4096;
/// Enough to know the coverage far better than a measurement of it will.
constexpr std::size_t closing_signals = 1 << 17;

/// The coverage to aim for, so that measuring it on fresh signals seldom shows less than was asked.
double aim_for(double coverage) {
  const double error = std::sqrt(coverage * (1 - coverage) / default_coverage_signals);
  return coverage + std::min(3 * error, (1 - coverage) / 2);
}

/// Gaussian phase errors of this variance would lose this much.
double variance_of_loss(double loss) { return -std::log(1 - loss); }

class Relaxation {
 public:
  Relaxation(const PhaseSpace& space, const BankRequest& request, unsigned threads,
             const BankProgress& on_progress)
      : space_(&space),
        placement_(space),
        surveyor_(space, request.seed, threads,
                  [this, &on_progress] {
                    if (on_progress && !on_progress(done_)) {
                      throw Error(ExitCode::interrupted, "stopped while building the bank");
                    }
                  }),
        threads_(threads),
        mismatch_(request.mismatch),
        aim_(aim_for(request.coverage)),
        radius_(std::sqrt(variance_of_loss(request.mismatch))) {}

  std::vector<Orbit> run() {
    while (place()) placement_.sort();
    // Full effort saves about 5% of the templates, and takes six times as long as the least.
    const double effort = std::clamp(std::cbrt(4000 / size()), 0.4, 1.0);
    const int rounds = size() == 1 ? 0 : static_cast<int>(60 * effort);
    for (int round = 0; round < rounds; ++round) {
      if (round == rounds / 2) calibrate();
      const double stage = round / (rounds - 1.0);
      done_ = 0.05 + 0.9 * (2 * stage + stage * stage) / 3;
      relax(24 * effort * (1 + stage), stage);
    }
    calibrate();
    while (top_up()) done_ = 1;
    return placement_.orbits();
  }

 private:
  [[nodiscard]] double size() const { return static_cast<double>(placement_.points().size()); }

  Survey look(double signals_each, std::size_t at_least = least_signals) {
    return surveyor_.survey(placement_.points(), radius_,
                            std::max(at_least, static_cast<std::size_t>(signals_each * size())));
  }

  /// Keeps signals that no template covers (Harry, Allen and Sathyaprakash 2009, Phys. Rev. D 80, 104014).
  /// Returns false once relaxing can do the rest.
  bool place() {
    const Survey survey = look(2);
    const std::size_t worse = survey.coverage[0] < 0.9 * aim_ ? 0 : 1;
    if (survey.coverage[worse] >= 0.9 * aim_) return false;
    placement_.add(survey.missed[worse], size(), radius_);
    return true;
  }

  /// One round, at a `stage` from 0 to 1. Early ones take long steps and trade poor templates for new ones.
  void relax(double signals_each, double stage) {
    const Survey survey = look(signals_each);
    placement_.move(survey.tallies, std::lerp(0.8, 0.08, stage));
    const double traded = 0.003 * (1 - stage) * std::min(1.0, 10 * (1 - aim_));
    const auto spare = [&](double coverage) { return traded + 0.7 * std::max(0.0, coverage - aim_); };
    placement_.thin({spare(survey.coverage[0]), spare(survey.coverage[1])});
    fill_gaps(survey, 0.5, 0.5);
  }

  /// Adds templates if a close look shows too few. Returns false if none were needed.
  bool top_up() {
    const Survey survey = look(2, closing_signals);
    if (survey.coverage[0] >= aim_ && survey.coverage[1] >= aim_) return false;
    fill_gaps(survey, 3, 1);
    return true;
  }

  /// Adds `gain` percent more templates for each percent of coverage that is lacking.
  void fill_gaps(const Survey& survey, double gain, double rounding) {
    // The last gaps are the smallest, so it takes more templates to fill as much.
    const double dearness = std::max(1.0, std::sqrt(0.1 / (1 - aim_)));
    for (const int population : {0, 1}) {
      const double lacking = aim_ - survey.coverage[population];
      if (lacking > 0)
        placement_.add(survey.missed[population], gain * dearness * lacking * size() + rounding, radius_);
    }
  }

  /// Sets the radius to the distance at which signals really lose the mismatch.
  void calibrate() {
    const auto signals = surveyor_.draw_orbits(least_signals);
    const auto losses = least_losses(*space_, placement_.orbits(), signals, threads_);
    const double reach = 1.5 * radius_;
    const Neighbours neighbours(*space_, placement_.points(), reach);
    double variance_sum = 0;
    double squared_sum = 0;
    for (std::size_t i = 0; i < signals.size(); ++i) {
      if (std::abs(losses[i] / mismatch_ - 1) > 0.2) continue;
      double least = reach * reach;
      neighbours.visit_near(space_->point(signals[i]),
                            [&](std::uint32_t, double squared) { least = std::min(least, squared); });
      variance_sum += variance_of_loss(losses[i]);
      squared_sum += least;
    }
    if (variance_sum > 0) radius_ = std::sqrt(variance_of_loss(mismatch_) * squared_sum / variance_sum);
  }

  const PhaseSpace* space_;
  Placement placement_;
  Surveyor surveyor_;
  unsigned threads_;
  double mismatch_;
  double aim_;
  double radius_;
  double done_ = 0;
};

}  // namespace

std::vector<Orbit> relaxed_bank(const PhaseSpace& space, const BankRequest& request, unsigned threads,
                                const BankProgress& on_progress) {
  return Relaxation(space, request, threads, on_progress).run();
}

}  // namespace pulsegrid
