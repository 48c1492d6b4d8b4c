#pragma once

#include <span>
#include <string>
#include <vector>

namespace pulsegrid::plot {

enum class Scale { linear, logarithmic };

struct Tick {
  double value = 0;
  std::string text;
};

struct Axis {
  std::string label;
  double low = 0;   ///< Above 0 on a logarithmic scale.
  double high = 1;  ///< Above `low`.
  Scale scale = Scale::linear;

  /// Where a value lies, from 0 at `low` to 1 at `high`. It is not finite for one that the scale cannot show.
  [[nodiscard]] double place_of(double value) const;
  /// A few round values within the range, few enough for a phone's screen.
  [[nodiscard]] std::vector<Tick> ticks() const;
};

/// An axis with round ends that holds all of the values that its scale can show, even if there is none.
Axis axis_around(std::string label, std::span<const double> values, Scale scale = Scale::linear);

}  // namespace pulsegrid::plot
