#pragma once

// Plots as SVG for an HTML page. Positions are percentages of the frame, so a plot takes any size that CSS
// gives it while its text keeps the page's size. There are no style attributes, which a strict page forbids.

#include <span>
#include <string>
#include <string_view>

#include "common/plot/axis.hpp"

namespace pulsegrid::plot {

struct Point {
  double x = 0;
  double y = 0;
};

/// Later marks cover earlier ones. All text is escaped here, and `style` is one more CSS class for the mark.
class Plot {
 public:
  /// The description is for those who cannot see the plot.
  Plot(std::string description, Axis x, Axis y);

  /// Cut off at the frame, and broken at a point that the axes cannot show.
  void line(std::span<const Point> points, std::string_view style = {});
  /// A column from the foot of the frame up to `top`, which is its middle. `note` shows under the pointer.
  void bar(Point top, double width, std::string_view style = {}, std::string_view note = {});
  /// One dot of a scatter plot; left out if it is outside the frame.
  void dot(Point point, std::string_view style = {}, std::string_view note = {});
  /// Text beside a point, on the side that has room.
  void label(Point point, std::string_view text, std::string_view style = {});
  /// Trusted markup, in which "100%" is the frame's width or height.
  void add_markup(std::string_view markup) { marks_ += markup; }

  [[nodiscard]] std::string svg() const;

 private:
  /// In percent of the frame, from its top left corner.
  [[nodiscard]] Point place_of(Point point) const;

  std::string description_;
  Axis x_;
  Axis y_;
  std::string marks_;
};

/// What a page with plots must include: their styles, and the colours of palette.css, which the page shares.
std::string style_sheet();

}  // namespace pulsegrid::plot
