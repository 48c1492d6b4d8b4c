#include "app/opencl/audit/fourier_sum.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <vector>

namespace pulsegrid::opencl {
namespace {

constexpr std::size_t width = cpu::tile_columns;

/// Sums blocks of rows of `width` neighbouring samples, so that few sines serve many samples.
class BlockSum {
 public:
  /// A block's rows lie `row_step` samples apart in the series.
  BlockSum(std::uint32_t bin, std::uint32_t padded, std::size_t rows, std::size_t row_step)
      : bin_(bin), padded_(padded) {
    for (std::size_t row = 0; row < rows; ++row) row_roots_.emplace_back(root(row * row_step));
    for (std::size_t column = 0; column < width; ++column) column_roots_[column] = root(column);
  }

  [[nodiscard]] std::complex<double> root(std::uint64_t sample) const {
    return std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(sample * bin_ % padded_) / padded_);
  }

  /// The block starts at sample `first` of the series; only its first `columns` count.
  [[nodiscard]] std::complex<double> of(const float* block, std::size_t first, std::size_t columns,
                                        float mean) const {
    std::array<float, width> real{};
    std::array<float, width> imaginary{};
    for (const std::complex<float> row_root : row_roots_) {
#pragma GCC unroll 16
      for (std::size_t column = 0; column < width; ++column) {
        real[column] += (block[column] - mean) * row_root.real();
        imaginary[column] += (block[column] - mean) * row_root.imag();
      }
      block += width;
    }
    std::complex<double> sum;
    for (std::size_t column = 0; column < columns; ++column) {
      sum += std::complex<double>(real[column], imaginary[column]) * column_roots_[column];
    }
    return sum * root(first);
  }

 private:
  std::uint32_t bin_;
  std::uint32_t padded_;
  std::vector<std::complex<float>> row_roots_;
  std::array<std::complex<double>, width> column_roots_;
};

}  // namespace

std::complex<double> fourier_sum(std::span<const float> samples, std::uint32_t bin, std::uint32_t padded) {
  constexpr std::size_t rows = 128;
  const BlockSum blocks(bin, padded, rows, width);
  std::complex<double> sum;
  std::size_t done = 0;
  for (; done + rows * width <= samples.size(); done += rows * width) {
    sum += blocks.of(&samples[done], done, width, 0);
  }
  for (; done < samples.size(); ++done) sum += double{samples[done]} * blocks.root(done);
  return sum;
}

std::complex<double> fourier_sum(const cpu::Plan& plan, const cpu::Workspace& space, float mean,
                                 std::uint32_t bin) {
  const auto row_length = static_cast<std::size_t>(plan.rows.length);
  const BlockSum blocks(bin, plan.shape.padded, plan.tile_rows(), row_length);
  const auto* const tiles = reinterpret_cast<const float*>(space.tiles.data());
  std::complex<double> sum;
  for (std::size_t first = 0; first < row_length; first += width) {
    sum += blocks.of(tiles + first * plan.tile_pitch(), first, std::min(width, row_length - first), mean);
  }
  return sum;
}

}  // namespace pulsegrid::opencl
