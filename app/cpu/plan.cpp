#include "app/cpu/plan.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>

#include "app/cpu/radices.hpp"
#include "app/transform/factors.hpp"

namespace pulsegrid::cpu {
namespace {

/// Elements that fill half of a 512 KB second-level cache.
constexpr double cached_elements = 4096;

struct Radices {
  std::vector<int> list;
  double cost = 0;
};

/// Roughly the cycles that a stage takes for each element: a load and store, the arithmetic, and the
/// registers that a wide butterfly spills.
double stage_cost(int radix) { return 1.5 + std::log2(radix) + (radix > 8 ? 0.01 * radix * radix : 0); }

class RadixChooser {
 public:
  const Radices& cheapest(int length) {
    if (const auto known = cheapest_.find(length); known != cheapest_.end()) return known->second;
    Radices best{{}, length == 1 ? 0 : std::numeric_limits<double>::infinity()};
    for (const int radix : cpu_radices) {
      if (length % radix != 0) continue;
      Radices choice = cheapest(length / radix);
      choice.list.push_back(radix);
      choice.cost += stage_cost(radix);
      if (choice.cost < best.cost) best = choice;
    }
    // Wide butterflies go last, where their inputs are neighbours and do not compete for a cache set.
    std::ranges::sort(best.list);
    return cheapest_[length] = best;
  }

 private:
  std::map<int, Radices> cheapest_;
};

std::complex<float> root_of_unity(double step, double steps) {
  return std::complex<float>(std::polar(1.0, -2 * std::numbers::pi * step / steps));
}

Pass make_pass(int length, int copies, const std::vector<int>& radices) {
  Pass pass{.length = length, .copies = copies, .positions = std::vector<int>(length)};
  std::vector<int>& frequencies = pass.frequencies = {0};  // Until the last stage, those of its blocks.
  const auto split = [&](int radix) {
    std::vector<int> finer;
    for (const int frequency : frequencies) {
      for (int q = 0; q < radix; ++q) finer.push_back(frequency + q * static_cast<int>(frequencies.size()));
    }
    frequencies = finer;
  };
  split(copies);
  for (const int radix : radices) {
    const int blocks = radix * static_cast<int>(frequencies.size());
    Stage& stage = pass.stages.emplace_back(Stage{radix, length / blocks});
    for (const int frequency : frequencies) stage.twiddles.push_back(root_of_unity(frequency, blocks));
    split(radix);
  }
  for (int position = 0; position < length; ++position) pass.positions[frequencies[position]] = position;
  return pass;
}

int most_copies(int column_length, const Shape& shape) {
  int copies = static_cast<int>(shape.padded / shape.samples);
  while (column_length % copies != 0 || copies == column_length) --copies;
  return copies;
}

int choose_column_length(const Shape& shape, RadixChooser& chooser) {
  const auto padded = static_cast<int>(shape.padded);
  const auto cost = [&](int column_length) {
    const int row_length = padded / column_length;
    if (column_length < 2 * lanes || row_length < 2) return std::numeric_limits<double>::infinity();
    const int copies = most_copies(column_length, shape);
    const double unused_columns = 1.0 * round_up(row_length, tile_columns) / row_length;
    const double unused_rows = 2.0 * round_up(column_length / 2 + 1, lanes) / column_length;
    const auto cache_misses = [](double elements) {
      return 4 * std::log2(std::max(1.0, elements / cached_elements));
    };
    return unused_columns * (chooser.cheapest(column_length / copies).cost + 6) +
           unused_rows * (chooser.cheapest(row_length).cost + 6) +
           cache_misses(column_length * (1 + 1.0 / copies)) + cache_misses(row_length);
  };
  return std::ranges::min(smooth_divisors(padded), {}, cost);
}

}  // namespace

Plan::Plan(const Shape& for_shape) : shape(for_shape) {
  RadixChooser chooser;
  const int column_length = choose_column_length(shape, chooser);
  const int row_length = static_cast<int>(shape.padded) / column_length;
  const int copies = most_copies(column_length, shape);
  columns = make_pass(column_length, copies, chooser.cheapest(column_length / copies).list);
  rows = make_pass(row_length, 1, chooser.cheapest(row_length).list);

  for (std::size_t group = 0; group < row_groups(); ++group) {
    for (const Stage& stage : rows.stages) {
      Element& twiddle = row_twiddles.emplace_back();
      for (int lane = 0; lane < lanes; ++lane) {
        const auto root =
            root_of_unity(static_cast<double>(group * lanes + lane), 1.0 * shape.padded / stage.stride);
        twiddle.re[lane] = root.real();
        twiddle.im[lane] = root.imag();
      }
    }
  }
}

std::size_t Plan::tile_rows() const { return divide_up<std::size_t>(shape.samples, rows.length); }

std::size_t Plan::tiles() const { return divide_up(rows.length, tile_columns); }

std::size_t Plan::row_groups() const { return divide_up(columns.length / 2 + 1, lanes); }

std::size_t Plan::power_index(std::uint32_t bin) const {
  const auto row_count = static_cast<std::uint32_t>(columns.length);
  if (2 * (bin % row_count) > row_count) bin = shape.padded - bin;
  const std::size_t row = bin % row_count;
  return (row / lanes * rows.length + rows.positions[bin / row_count]) * lanes + row % lanes;
}

}  // namespace pulsegrid::cpu
