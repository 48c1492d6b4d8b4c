#include "app/fold/refinement.hpp"

#include <gsl/gsl_multimin.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <memory>
#include <numbers>

#include "app/search/emission_clock.hpp"

namespace pulsegrid {
namespace {

constexpr double full_turn = 2 * std::numbers::pi;

/// Gives the power of any ephemeris near one that the signal was folded with, by turning each stretch of that
/// fold.
class NearbyPower {
 public:
  NearbyPower(const SampledSignal& signal, const Ephemeris& centre, std::size_t harmonics)
      : duration_s_(signal.duration_s()),
        harmonics_(harmonics),
        amplitudes_(harmonic_amplitudes(signal, centre, stretches, harmonics)),
        centre_turns_(turns_of(centre)) {}

  double operator()(const Ephemeris& ephemeris) const {
    const auto turns = turns_of(ephemeris);
    std::vector<std::complex<double>> sums(harmonics_);
    for (std::size_t stretch = 0; stretch < stretches; ++stretch) {
      const auto step = std::polar(1.0, full_turn * (centre_turns_[stretch] - turns[stretch]));
      std::complex<double> turn = 1;
      for (std::size_t i = 0; i < harmonics_; ++i)
        sums[i] += amplitudes_[stretch * harmonics_ + i] * (turn *= step);
    }
    double power = 0;
    for (const auto& sum : sums) power += std::norm(sum);
    return power;
  }

 private:
  static constexpr std::size_t stretches = 64;

  [[nodiscard]] std::array<double, stretches> turns_of(const Ephemeris& ephemeris) const {
    EmissionClock clock(ephemeris.orbit);
    std::array<double, stretches> turns{};
    for (std::size_t i = 0; i < stretches; ++i) {
      turns[i] =
          ephemeris.frequency_hz * clock.emission_s(duration_s_ * (static_cast<double>(i) + 0.5) / stretches);
    }
    return turns;
  }

  double duration_s_;
  std::size_t harmonics_;
  std::vector<std::complex<double>> amplitudes_;
  std::array<double, stretches> centre_turns_;
};

using Point = std::array<double, 4>;

/// Nelder and Mead's simplex, from the origin.
Point minimise(std::function<double(const Point&)> cost, Point steps) {
  gsl_multimin_function function{
      [](const gsl_vector* x, void* callable) {
        return (*static_cast<decltype(cost)*>(callable))({x->data[0], x->data[1], x->data[2], x->data[3]});
      },
      steps.size(), &cost};
  const std::unique_ptr<gsl_multimin_fminimizer, decltype(&gsl_multimin_fminimizer_free)> simplex(
      gsl_multimin_fminimizer_alloc(gsl_multimin_fminimizer_nmsimplex2, steps.size()),
      gsl_multimin_fminimizer_free);
  Point best{};
  const auto best_view = gsl_vector_view_array(best.data(), best.size());
  const auto steps_view = gsl_vector_view_array(steps.data(), steps.size());
  // A simplex can collapse in a narrow valley, and a fresh one goes on from there.
  for (int restart = 0; restart < 3; ++restart) {
    gsl_multimin_fminimizer_set(simplex.get(), &function, &best_view.vector, &steps_view.vector);
    for (int step = 0; step < 300; ++step) gsl_multimin_fminimizer_iterate(simplex.get());
    std::copy_n(simplex->x->data, best.size(), best.begin());
  }
  return best;
}

/// The coordinates are the mean observed frequency in bins, the orbit's two quadratures at mid-series in
/// turns of the spin, and the logarithm of its period. They keep a change of orbit from moving the signal off
/// its bin.
Ephemeris moved(const Ephemeris& start, const Point& by, double duration_s) {
  const double period_s = start.orbit.period_s * std::exp(std::clamp(by[3], -3.0, 3.0));
  const auto half_way_rad = [&](double period) { return full_turn * duration_s / 2 / period; };
  const auto quadratures = std::polar<double>(start.orbit.radius_lt_s,
                                              start.orbit.phase_rad + half_way_rad(start.orbit.period_s)) +
                           std::complex(by[1], by[2]) / start.frequency_hz;
  const double phase_rad = std::arg(quadratures) - half_way_rad(period_s);
  Ephemeris result{1,
                   {static_cast<float>(period_s), static_cast<float>(std::abs(quadratures)),
                    static_cast<float>(phase_rad - full_turn * std::floor(phase_rad / full_turn))}};
  result.frequency_hz = (observed_frequency_hz(start, duration_s) + by[0] / duration_s) /
                        observed_frequency_hz(result, duration_s);
  return result;
}

Ephemeris best_orbit(const SampledSignal& signal, const Ephemeris& start, std::size_t harmonics) {
  const NearbyPower power(signal, start, harmonics);
  // A series shorter than the orbit leaves a whole family of orbits alike. Power is a log-likelihood, so this
  // weak Gaussian prior picks the one nearest the template.
  const double radius_turns = start.frequency_hz * (start.orbit.radius_lt_s + 0.1);
  const auto cost = [&](const Point& by) {
    return (by[1] * by[1] + by[2] * by[2]) / (radius_turns * radius_turns) + 4 * by[3] * by[3] -
           power(moved(start, by, signal.duration_s()));
  };
  const double step = 0.2 / static_cast<double>(harmonics);
  return moved(start, minimise(cost, {step, step, step, 0.01}), signal.duration_s());
}

Ephemeris best_without_orbit(const SampledSignal& signal, const Ephemeris& start, std::size_t harmonics) {
  const Ephemeris centre{observed_frequency_hz(start, signal.duration_s())};
  const NearbyPower power(signal, centre, harmonics);
  std::pair best{0.0, centre.frequency_hz};
  for (int step = -500; step <= 500; ++step) {
    const double frequency_hz = centre.frequency_hz + 0.002 * step / signal.duration_s();
    best = std::max(best, {power({frequency_hz}), frequency_hz});
  }
  return {best.second};
}

}  // namespace

Refinement refine(const SampledSignal& whitened, const Ephemeris& start, int harmonics) {
  const auto below_nyquist = static_cast<int>(0.5 / (start.frequency_hz * whitened.sample_time_s));
  const auto count = static_cast<std::size_t>(std::max(1, std::min(harmonics, below_nyquist)));
  const auto exact_power = [&](const Ephemeris& ephemeris) {
    return NearbyPower(whitened, ephemeris, count)(ephemeris);
  };

  const Ephemeris plain = best_without_orbit(whitened, start, count);
  const double plain_power = exact_power(plain);
  if (start.orbit.radius_lt_s > 0) {
    const Ephemeris binary = best_orbit(whitened, start, count);
    const double power = exact_power(binary);
    // Three more parameters fit a little of the noise, and of a bright pulsar's jitter.
    if (power - plain_power > 8 + 0.02 * power) return {binary, power, plain_power};
  }
  return {plain, plain_power, plain_power};
}

}  // namespace pulsegrid
