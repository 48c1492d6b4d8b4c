#include "app/tool/report/plots.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "common/plot/plot.hpp"

namespace pulsegrid {
namespace {

using plot::Plot;

const plot::Axis& phase_axis() {
  static const plot::Axis axis{"Phase (turns)", 0, 2};
  return axis;
}

plot::Axis from_zero(std::string label, double highest) {
  return plot::axis_around(std::move(label), std::array{0.0, highest});
}

std::string draw_profile(const Fold& fold, std::size_t first_bin) {
  Plot chart("Pulse profile", phase_axis(), plot::axis_around("Sigma", fold.profile));
  std::vector<plot::Point> points;
  for (std::size_t i = 0; i <= 2 * fold.bins; ++i) {
    points.push_back(
        {static_cast<double>(i) / static_cast<double>(fold.bins), fold.profile[(first_bin + i) % fold.bins]});
  }
  chart.line(points);
  return chart.svg();
}

/// One path for each shade, which makes the image far smaller than a shape for each cell would.
std::string draw_cells(const Fold& fold, std::size_t first_bin, double darkest, double duration_s) {
  constexpr int shades = 12;
  constexpr double palest = -0.5;
  std::array<std::string, shades + 1> paths;
  for (std::size_t stretch = 0; stretch < fold.stretches; ++stretch) {
    for (std::size_t i = 0; i <= 2 * fold.bins; ++i) {
      const double value = fold.cells[stretch * fold.bins + (first_bin + i) % fold.bins];
      const auto shade = std::lround(shades * std::clamp((value - palest) / (darkest - palest), 0.0, 1.0));
      if (shade > 0)
        paths[static_cast<std::size_t>(shade)] += fmt::format("M{} {}h1", i, fold.stretches - stretch);
    }
  }
  std::string image = fmt::format(R"(<svg class="cells" viewBox=".5 .5 {} {}" preserveAspectRatio="none">)",
                                  2 * fold.bins, fold.stretches);
  for (int shade = 1; shade <= shades; ++shade) {
    image += fmt::format(R"(<path opacity="{:.2f}" d="{}"/>)", 1.0 * shade / shades,
                         paths[static_cast<std::size_t>(shade)]);
  }
  Plot chart("Phase against time", phase_axis(), {"Time (s)", 0, duration_s});
  chart.add_markup(image + "</svg>");
  return chart.svg();
}

std::string draw_dispersion(const Candidate& candidate, const SearchDone& search) {
  std::vector<double> dms{candidate.dispersion_measure};
  std::vector<plot::Point> points;
  double highest = candidate.power;
  for (const auto& [dm, power] : candidate.dm_curve) {
    dms.push_back(dm);
    points.push_back({dm, power});
    highest = std::max(highest, power);
  }
  Plot chart("Power against dispersion measure",
             from_zero("DM (pc/cm³)", std::max(1.0, std::ranges::max(dms))),
             from_zero("Power", 1.05 * highest));
  if (points.size() > 40) {
    chart.line(points);
  } else {
    for (const plot::Point point : points) chart.dot(point);
  }
  chart.label({candidate.dispersion_measure, candidate.power},
              search.min_dm == search.max_dm ? "the only DM searched"
                                             : fmt::format("{:.2f}", candidate.dispersion_measure));
  return chart.svg();
}

std::string draw_spectrum(const Spectrum& spectrum, double frequency_hz) {
  const double end_hz = spectrum.bin_hz * static_cast<double>(spectrum.powers.size());
  const double highest = std::max(30.0, 2.0 * std::ranges::max(spectrum.powers));
  Plot chart("Power spectrum", {"Frequency (Hz)", 0, end_hz},
             {"Power", 1, highest, plot::Scale::logarithmic});
  for (int harmonic = 1; harmonic * frequency_hz < end_hz; ++harmonic) {
    chart.line(std::array<plot::Point, 2>{{{harmonic * frequency_hz, 1}, {harmonic * frequency_hz, highest}}},
               "harmonic");
  }
  std::vector<plot::Point> points;
  for (std::size_t i = 0; i < spectrum.powers.size(); ++i) {
    points.push_back({spectrum.bin_hz * (static_cast<double>(i) + 0.5), std::max(0.9F, spectrum.powers[i])});
  }
  chart.line(points, "thin");
  return chart.svg();
}

}  // namespace

PortraitPlots draw_plots(const Portrait& portrait, const SearchDone& search) {
  const Fold& fold = portrait.with_orbit;
  const auto peak = static_cast<std::size_t>(std::ranges::max_element(fold.profile) - fold.profile.begin());
  const std::size_t first_bin = peak + fold.bins / 2;
  // Both images share a scale, on which the mean pulse is nearly black.
  const double darkest = std::max(3.0, 1.2 * fold.profile[peak] / std::sqrt(fold.stretches));
  const double duration_s = portrait.header.samples * portrait.header.sample_time_s;
  return {draw_profile(fold, first_bin), draw_cells(fold, first_bin, darkest, duration_s),
          draw_cells(portrait.without_orbit, first_bin, darkest, duration_s),
          draw_dispersion(portrait.found.candidate, search),
          draw_spectrum(portrait.spectrum, portrait.refined.ephemeris.frequency_hz)};
}

}  // namespace pulsegrid
