#pragma once

// The CPU's transform treats the padded series as a matrix of `columns.length` rows of `rows.length`
// samples. It transforms the columns, then the rows, eight at a time in the lanes of a vector and few enough
// to stay in cache. Row k1 then holds the bins k1 + columns.length * k2. Rows past the middle mirror earlier
// ones, as the series is real, and are left out.

#include <complex>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "app/search/shape.hpp"

namespace pulsegrid::cpu {

inline constexpr int lanes = 8;

/// A tile's real columns are transformed in pairs, as real and imaginary parts.
inline constexpr int tile_columns = 2 * lanes;

/// The same element of eight transforms.
struct alignas(64) Element {
  float re[lanes];
  float im[lanes];
};

/// A stage splits each block of elements into `radix` blocks, in place.
struct Stage {
  int radix = 0;
  int stride = 0;                             ///< The length of the new blocks.
  std::vector<std::complex<float>> twiddles;  ///< One for each old block.
};

struct Pass {
  int length = 0;
  /// If only the first length / copies inputs can be other than zero, the first stage would merely copy them.
  int copies = 1;
  std::vector<Stage> stages;
  std::vector<int> frequencies;  ///< What ends up at each position.
  std::vector<int> positions;    ///< Where each frequency ends up.
};

struct Plan {
  explicit Plan(const Shape& for_shape);

  [[nodiscard]] std::size_t tile_rows() const;  ///< The rows that hold samples.
  [[nodiscard]] std::size_t tiles() const;
  [[nodiscard]] std::size_t row_groups() const;  ///< Of eight rows.
  /// Both pitches are odd multiples, so that strided writes fall in different banks of memory.
  [[nodiscard]] std::size_t tile_pitch() const { return tile_rows() | 1; }
  [[nodiscard]] std::size_t row_pitch() const { return (tiles() | 1) * tile_columns; }

  /// Where a bin's power is, in floats, among the transformed row groups.
  [[nodiscard]] std::size_t power_index(std::uint32_t bin) const;

  Shape shape;
  Pass columns;
  Pass rows;
  /// For each row group and stage, what the rows' frequencies add to the stage's twiddles.
  std::vector<Element> row_twiddles;
};

}  // namespace pulsegrid::cpu
