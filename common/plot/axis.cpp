#include "common/plot/axis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace pulsegrid::plot {
namespace {

constexpr int max_intervals = 6;
constexpr double rounding_slack = 1e-9;

double power_of_ten_below(double value) {
  return std::pow(10, std::floor(std::log10(value) + rounding_slack));
}

/// The least of 1, 2 or 5 times a power of ten that is at least `value`.
double round_above(double value) {
  const double decade = power_of_ten_below(value);
  for (const double factor : {1, 2, 5}) {
    if (factor * decade >= value * (1 - rounding_slack)) return factor * decade;
  }
  return 10 * decade;
}

/// With the digits that tell it from a neighbour `step` away.
Tick tick_at(double value, double step) {
  if (value == 0) return {0, "0"};
  if (step >= 1e12) return {value, fmt::format("{:g}", value)};
  if (step >= 1e9) return {value, fmt::format("{:g}G", value / 1e9)};
  if (step >= 1e6) return {value, fmt::format("{:g}M", value / 1e6)};
  if (step >= 1e4) return {value, fmt::format("{:g}k", value / 1e3)};
  if (step < 1e-4 && std::abs(value) < 1e-3) return {value, fmt::format("{:g}", value)};
  const auto decimals = std::lround(-std::log10(power_of_ten_below(step)));
  return {value, fmt::format("{:.{}f}", value, std::max(0L, decimals))};
}

std::vector<Tick> even_ticks(double low, double high) {
  const double step = round_above((high - low) / max_intervals);
  const double first = std::ceil(low / step - rounding_slack);
  std::vector<Tick> ticks;
  for (int i = 0; i <= max_intervals && first + i <= high / step + rounding_slack; ++i) {
    ticks.push_back(tick_at((first + i) * step, step));
  }
  return ticks;
}

std::vector<Tick> logarithmic_ticks(double low, double high) {
  const double decades = std::log10(high / low);
  const auto factors = decades <= 2.45 ? std::vector{1, 2, 5} : std::vector{1};
  const double stride = std::ceil(decades / max_intervals);
  std::vector<Tick> ticks;
  for (int i = 0; i <= max_intervals + 1; ++i) {
    const double decade = power_of_ten_below(low) * std::pow(10, i * stride);
    for (const int factor : factors) {
      const double value = factor * decade;
      if (value >= low * (1 - rounding_slack) && value <= high * (1 + rounding_slack)) {
        ticks.push_back(tick_at(value, decade));
      }
    }
  }
  return ticks;
}

}  // namespace

double Axis::place_of(double value) const {
  return scale == Scale::linear ? (value - low) / (high - low) : std::log(value / low) / std::log(high / low);
}

std::vector<Tick> Axis::ticks() const {
  if (!(high > low) || !std::isfinite(place_of(high))) return {};
  return scale == Scale::linear || high < 5 * low ? even_ticks(low, high) : logarithmic_ticks(low, high);
}

Axis axis_around(std::string label, std::span<const double> values, Scale scale) {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  for (const double value : values) {
    if (!std::isfinite(value) || (scale == Scale::logarithmic && value <= 0)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  if (scale == Scale::logarithmic) {
    if (low > high) low = high = 1;
    constexpr double margin = 1.1;
    return {std::move(label), 1 / round_above(margin / low), round_above(high * margin), scale};
  }
  if (low > high || (low == 0 && high == 0)) return {std::move(label), 0, 1, scale};
  if (high - low <= std::abs(high) * 1e-12) {
    const double margin = std::abs(high) / 10;
    low -= margin;
    high += margin;
  }
  // Rounding the ends outwards can add an interval.
  const double step = round_above((high - low) / (max_intervals - 1));
  return {std::move(label), std::floor(low / step) * step, std::ceil(high / step) * step, scale};
}

}  // namespace pulsegrid::plot
