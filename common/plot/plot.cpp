#include "common/plot/plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/plot/html.hpp"
#include "embedded/palette_css.hpp"
#include "embedded/plot_css.hpp"

namespace pulsegrid::plot {
namespace {

bool is_finite(Point place) { return std::isfinite(place.x) && std::isfinite(place.y); }

bool is_in_frame(Point place) { return std::abs(place.x - 50) <= 50.001 && std::abs(place.y - 50) <= 50.001; }

std::string title_of(std::string_view note) {
  return note.empty() ? "" : fmt::format("<title>{}</title>", escape_html(note));
}

std::string draw_axes(const Axis& x, const Axis& y) {
  std::string svg;
  for (const auto& tick : x.ticks()) {
    svg += fmt::format(R"(<line class="grid" x1="{0:.2f}%" x2="{0:.2f}%" y2="100%"/>)"
                       R"(<text x="{0:.2f}%" y="100%" dy="1.4em" text-anchor="middle">{1}</text>)",
                       100 * x.place_of(tick.value), tick.text);
  }
  for (const auto& tick : y.ticks()) {
    svg += fmt::format(R"(<line class="grid" y1="{0:.2f}%" y2="{0:.2f}%" x2="100%"/>)"
                       R"(<text y="{0:.2f}%" dx="-.5em" dy=".35em" text-anchor="end">{1}</text>)",
                       100 - 100 * y.place_of(tick.value), tick.text);
  }
  return svg + fmt::format(R"(<rect class="frame" width="100%" height="100%"/>)"
                           R"(<text x="50%" y="100%" dy="2.9em" text-anchor="middle">{}</text>)"
                           R"(<text dy="-.8em">{}</text>)",
                           escape_html(x.label), escape_html(y.label));
}

}  // namespace

Plot::Plot(std::string description, Axis x, Axis y)
    : description_(std::move(description)), x_(std::move(x)), y_(std::move(y)) {}

Point Plot::place_of(Point point) const {
  return {100 * x_.place_of(point.x), 100 - 100 * y_.place_of(point.y)};
}

void Plot::line(std::span<const Point> points, std::string_view style) {
  std::string path;
  bool is_drawing = false;
  for (const Point point : points) {
    const Point place = place_of(point);
    if (is_finite(place)) path += fmt::format("{}{:.2f} {:.2f}", is_drawing ? 'L' : 'M', place.x, place.y);
    is_drawing = is_finite(place);
  }
  // A path cannot be given in percentages, so it gets a stretched system of its own.
  marks_ += fmt::format(
      R"(<svg viewBox="0 0 100 100" preserveAspectRatio="none"><path class="line {}" d="{}"/></svg>)",
      escape_html(style), path);
}

void Plot::bar(Point top, double width, std::string_view style, std::string_view note) {
  const Point corner = place_of({top.x - width / 2, top.y});
  const double left = std::max(corner.x, 0.0);
  const double right = std::min(place_of({top.x + width / 2, top.y}).x, 100.0);
  const double y = std::max(corner.y, 0.0);
  if (!(right > left && y < 100)) return;
  marks_ += fmt::format(
      R"(<rect class="bar {}" x="{:.2f}%" y="{:.2f}%" width="{:.2f}%" height="{:.2f}%">{}</rect>)",
      escape_html(style), left, y, right - left, 100 - y, title_of(note));
}

void Plot::dot(Point point, std::string_view style, std::string_view note) {
  const Point place = place_of(point);
  if (!is_in_frame(place)) return;
  marks_ += fmt::format(R"(<circle class="dot {}" cx="{:.2f}%" cy="{:.2f}%" r="4">{}</circle>)",
                        escape_html(style), place.x, place.y, title_of(note));
}

void Plot::label(Point point, std::string_view text, std::string_view style) {
  const Point place = place_of(point);
  if (!is_in_frame(place)) return;
  const bool goes_left = place.x > 70;
  marks_ += fmt::format(
      R"(<text class="label {}" x="{:.2f}%" y="{:.2f}%" dx="{}" dy="{}" text-anchor="{}">{}</text>)",
      escape_html(style), place.x, place.y, goes_left ? -7 : 7, place.y < 8 ? "1.1em" : "-.3em",
      goes_left ? "end" : "start", escape_html(text));
}

std::string Plot::svg() const {
  return fmt::format(R"(<svg class="plot" role="img" aria-label="{}">{}{}</svg>)", escape_html(description_),
                     draw_axes(x_, y_), marks_);
}

std::string style_sheet() { return std::string(embedded::palette_css).append(embedded::plot_css); }

}  // namespace pulsegrid::plot
