#include "app/bank/signals.hpp"

#include <gsl/gsl_sf_ellint.h>

#include <algorithm>
#include <numeric>

namespace pulsegrid {
namespace {

/// The distance between two slices at the ends of their ellipse's axes.
EvenOdd layer_thickness(const PeriodSlice& below, const PeriodSlice& above) {
  const EvenOdd axes = between(below, above, 0.5).max_length;
  return {axes.even * (above.angle.even - below.angle.even), axes.odd * (above.angle.odd - below.angle.odd)};
}

double layer_volume(const PeriodSlice& below, const PeriodSlice& above) {
  const EvenOdd axes = between(below, above, 0.5).max_length;
  const EvenOdd thickness = layer_thickness(below, above);
  const auto [thin, thick] = std::minmax(thickness.even, thickness.odd);
  // The integral of hypot(thick p, thin q) over the unit disc is elliptic.
  const double modulus = std::sqrt(1 - std::max(1e-12, thin * thin / (thick * thick)));
  return axes.even * axes.odd * thick * 4 / 3 * gsl_sf_ellint_Ecomp(modulus, GSL_PREC_DOUBLE);
}

std::vector<double> layer_weights(const PhaseSpace& space, Population population) {
  const auto slices = space.slices();
  std::vector<double> weights;
  for (std::size_t i = 1; i < slices.size(); ++i) {
    weights.push_back(population == Population::by_metric ? layer_volume(slices[i - 1], slices[i])
                                                          : std::log(slices[i].x / slices[i - 1].x));
  }
  return weights;
}

double signed_uniform(const Random& random) { return 2 * gsl_rng_uniform(random.get()) - 1; }

/// A point of the unit disc, with a density in proportion to the layer's thickness there.
EvenOdd draw_by_thickness(EvenOdd thickness, const Random& random) {
  const double thickest = std::max(thickness.even, thickness.odd);
  while (true) {
    const EvenOdd spot{signed_uniform(random), signed_uniform(random)};
    const EvenOdd here{spot.even * thickness.even, spot.odd * thickness.odd};
    const double bar = thickest * gsl_rng_uniform(random.get());
    if (spot.even * spot.even + spot.odd * spot.odd <= 1 &&
        here.even * here.even + here.odd * here.odd >= bar * bar) {
      return spot;
    }
  }
}

/// A point of the unit disc, with every radius as likely.
EvenOdd draw_by_radius(const Random& random) {
  EvenOdd direction;
  gsl_ran_dir_2d(random.get(), &direction.even, &direction.odd);
  const double radius = gsl_rng_uniform(random.get());
  return {radius * direction.even, radius * direction.odd};
}

}  // namespace

Random signal_random(std::uint32_t seed, SignalUse use, std::uint64_t batch) {
  std::uint64_t mixed = std::uint64_t{seed} << 32 | static_cast<std::uint32_t>(use);
  for (const std::uint64_t added : {std::uint64_t{1}, batch, std::uint64_t{0}}) {
    mixed = (mixed + added) * 0x9E3779B97F4A7C15;
    mixed ^= mixed >> 32;
  }
  return make_random(static_cast<std::uint32_t>(mixed));
}

double metric_volume(const PhaseSpace& space) {
  const auto volumes = layer_weights(space, Population::by_metric);
  return std::accumulate(volumes.begin(), volumes.end(), 0.0);
}

SignalSource::SignalSource(const PhaseSpace& space, Population population)
    : space_(&space), population_(population) {
  const auto weights = layer_weights(space, population);
  layers_ = {gsl_ran_discrete_preproc(weights.size(), weights.data()), gsl_ran_discrete_free};
}

PhasePoint SignalSource::draw(const Random& random) const {
  const PeriodSlice* below = &space_->slices()[gsl_ran_discrete(random.get(), layers_.get())];
  const PeriodSlice slice = between(*below, below[1], gsl_rng_uniform(random.get()));
  const EvenOdd spot = population_ == Population::by_metric
                           ? draw_by_thickness(layer_thickness(*below, below[1]), random)
                           : draw_by_radius(random);
  return {{spot.even * slice.max_length.even, spot.odd * slice.max_length.odd}, slice.angle};
}

std::vector<Orbit> SignalSource::draw_orbits(std::size_t count, const Random& random) const {
  std::vector<Orbit> orbits(count);
  for (Orbit& orbit : orbits) orbit = space_->orbit(draw(random));
  return orbits;
}

}  // namespace pulsegrid
