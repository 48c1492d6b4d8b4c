#include "app/bank/phase_space.hpp"

#include <numeric>

#include "app/bank/bank.hpp"
#include "app/bank/neighbours.hpp"
#include "app/bank/signals.hpp"
#include "tests/app/bank/regions.hpp"
#include "tests/support/support.hpp"

namespace pulsegrid::test {
namespace {

std::vector<PhasePoint> points_of(const PhaseSpace& space, const std::vector<Orbit>& orbits) {
  std::vector<PhasePoint> points;
  points.reserve(orbits.size());
  for (const Orbit& orbit : orbits) points.push_back(space.point(orbit));
  return points;
}

TEST(BankRegion, FollowsKeplersLaw) {
  // The Earth's orbit has a radius of 499.0 light-seconds.
  const BankRegion earth{.max_companion_mass = 1, .min_pulsar_mass = 0, .alpha = 1};
  EXPECT_NEAR(earth.max_radius_lt_s(365.256 * 86400), 499.0, 0.05);
}

TEST(BankRegion, EndsWhereOrbitsStopSmearing) {
  for (const BankRegion& region :
       {BankRegion{}, BankRegion{.duration_s = 3600}, BankRegion{.duration_s = 60}}) {
    const double period_s = region.longest_period_s();
    const Orbit worst{static_cast<float>(period_s), static_cast<float>(region.max_radius_lt_s(period_s)),
                      static_cast<float>(std::numbers::pi * (0.5 - region.duration_s / period_s))};
    auto phases = phase_difference(region, worst, no_orbit, 400);
    EXPECT_NEAR(remove_line(phases), 0.05, 0.001);
  }
}

TEST(PhaseSpace, DistanceIsTheVarianceOfThePhaseError) {
  for (const BankRegion& region : small_regions) {
    const PhaseSpace space(region);
    const auto orbits = draw_signals(region, 150, 1);
    const auto points = points_of(space, orbits);
    int near_pairs = 0;
    for (std::size_t i = 0; i < orbits.size(); ++i) {
      for (std::size_t j = 0; j < i && near_pairs < 100; ++j) {
        const double squared = squared_distance(points[i], points[j]);
        if (squared > 0.4) continue;
        ++near_pairs;
        auto phases = phase_difference(region, orbits[i], orbits[j], 500);
        // An arc is longer than its chord by angle^2 / 12, and the curves bend a little more than a circle.
        const double angle = points[i].angle.even - points[j].angle.even;
        EXPECT_NEAR(remove_line(phases), squared, squared * (0.01 + angle * angle / 4) + 1e-4)
            << region.duration_s;
      }
    }
    EXPECT_GT(near_pairs, 10) << region.duration_s;
  }
}

TEST(Signals, LieInTheRegionAndKeepTheirPlace) {
  for (const BankRegion& region : small_regions) {
    const PhaseSpace space(region);
    for (const Population population : {Population::by_metric, Population::by_period}) {
      const SignalSource source(space, population);
      const Random random = make_random(1);
      for (int i = 0; i < 300; ++i) {
        const PhasePoint point = source.draw(random);
        const Orbit orbit = space.orbit(point);
        ASSERT_GE(orbit.period_s, region.min_period_s * (1 - 1e-6));
        ASSERT_LE(orbit.period_s, region.longest_period_s() * (1 + 1e-6));
        ASSERT_LE(orbit.radius_lt_s, region.max_radius_lt_s(orbit.period_s) * (1 + 1e-6));
        ASSERT_LT(squared_distance(point, space.point(orbit)), 1e-4);
      }
    }
  }
}

/// The root of the determinant of the metric in period, radius and phase, by finite differences.
double metric_density(const BankRegion& region, const Orbit& orbit) {
  const std::array<float, 3> steps{orbit.period_s * 1e-4F, orbit.radius_lt_s * 1e-2F, 1e-3F};
  const std::array<float Orbit::*, 3> fields{&Orbit::period_s, &Orbit::radius_lt_s, &Orbit::phase_rad};
  std::vector<std::vector<double>> slopes;
  double density = 1;
  for (int axis = 0; axis < 3; ++axis) {
    Orbit moved = orbit;
    moved.*fields[axis] += steps[axis];
    auto slope = phase_difference(region, moved, orbit, 100);
    for (const auto& other : slopes) {
      const double along = std::inner_product(slope.begin(), slope.end(), other.begin(), 0.0) /
                           std::inner_product(other.begin(), other.end(), other.begin(), 0.0);
      for (std::size_t i = 0; i < slope.size(); ++i) slope[i] -= along * other[i];
    }
    density *= std::sqrt(remove_line(slope)) / (moved.*fields[axis] - orbit.*fields[axis]);
    slopes.push_back(slope);
  }
  return density;
}

TEST(Signals, FollowTheMetricsDensity) {
  const BankRegion region{.max_period_s = 1000};
  // The period, the square of the middle phase's sine, and the radius as a fraction of the widest.
  const auto traits = [&](const Orbit& orbit) {
    const double sine = std::sin(orbit.phase_rad + std::numbers::pi * region.duration_s / orbit.period_s);
    return std::array{orbit.period_s / 1000.0, sine * sine,
                      orbit.radius_lt_s / region.max_radius_lt_s(orbit.period_s)};
  };
  constexpr int steps = 16;
  double volume = 0;
  std::array<double, 3> expected{};
  for (int cell = 0; cell < steps * steps * steps; ++cell) {
    const auto middle = [&](int stride) {
      return (static_cast<float>(cell / stride % steps) + 0.5F) / steps;
    };
    const float period_s = 660 + 340 * middle(1);
    const auto widest = static_cast<float>(region.max_radius_lt_s(period_s));
    const Orbit orbit{period_s, widest * middle(steps), 6.283185F * middle(steps * steps)};
    const double part = metric_density(region, orbit) * 340 * widest * 6.283185 / (steps * steps * steps);
    volume += part;
    for (int k = 0; k < 3; ++k) expected[k] += part * traits(orbit)[k];
  }
  EXPECT_NEAR(metric_volume(PhaseSpace(region)) / volume, 1, 0.015);

  std::array<double, 3> drawn{};
  for (const Orbit& orbit : draw_signals(region, 20'000, 1)) {
    for (int k = 0; k < 3; ++k) drawn[k] += traits(orbit)[k] / 20'000;
  }
  for (int k = 0; k < 3; ++k) EXPECT_NEAR(drawn[k], expected[k] / volume, 0.007) << k;
}

TEST(Neighbours, MissNoPointWithinReach) {
  for (const BankRegion& region : small_regions) {
    const PhaseSpace space(region);
    const auto points = points_of(space, draw_signals(region, 1500, 1));
    const Neighbours neighbours(space, points, 0.7);
    for (const PhasePoint& centre : points_of(space, draw_signals(region, 100, 2))) {
      int found = 0;
      neighbours.visit_near(centre, [&](std::uint32_t, double squared) { found += squared < 0.49 ? 1 : 0; });
      ASSERT_EQ(found, std::ranges::count_if(points, [&](const PhasePoint& point) {
                  return squared_distance(centre, point) < 0.49;
                }));
    }
  }
}

}  // namespace
}  // namespace pulsegrid::test
