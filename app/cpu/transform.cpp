#include <algorithm>
#include <cstring>
#include <vector>

#include "app/cpu/steps.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "app/cpu/transform.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "app/cpu/pass_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace pulsegrid::cpu::HWY_NAMESPACE {

template <typename Vector>
HWY_INLINE void transpose(Vector (&square)[width]) {
  const hn::DFromV<Vector> floats;
  const hn::Repartition<double, Floats> pairs;
#pragma GCC unroll 2
  for (int row = 0; row < width; row += 4) {
    Vector* const four = square + row;
    const auto low01 = hn::BitCast(pairs, hn::InterleaveLower(floats, four[0], four[1]));
    const auto low23 = hn::BitCast(pairs, hn::InterleaveLower(floats, four[2], four[3]));
    const auto high01 = hn::BitCast(pairs, hn::InterleaveUpper(floats, four[0], four[1]));
    const auto high23 = hn::BitCast(pairs, hn::InterleaveUpper(floats, four[2], four[3]));
    four[0] = hn::BitCast(floats, hn::InterleaveLower(pairs, low01, low23));
    four[1] = hn::BitCast(floats, hn::InterleaveUpper(pairs, low01, low23));
    four[2] = hn::BitCast(floats, hn::InterleaveLower(pairs, high01, high23));
    four[3] = hn::BitCast(floats, hn::InterleaveUpper(pairs, high01, high23));
  }
#pragma GCC unroll 4
  for (int row = 0; row < width - 4; ++row) {
    const Vector upper = hn::ConcatUpperUpper(floats, square[row + 4], square[row]);
    square[row] = hn::ConcatLowerLower(floats, square[row + 4], square[row]);
    square[row + 4] = upper;
  }
}

/// Separates the paired columns of a transformed tile for one row group, and writes them with the rows in
/// the lanes. The halving that this needs is done on the input.
HWY_INLINE void store_row_group(const Pass& pass, const Element* tile, int first_row, Element* out) {
  const Element* ahead[lanes];
  const Element* mirror[lanes];
  for (int row = 0; row < lanes; ++row) {
    ahead[row] = tile + pass.positions[first_row + row];
    mirror[row] = tile + pass.positions[first_row + row == 0 ? 0 : pass.length - first_row - row];
  }
  Element turned[tile_columns];
  const auto turn = [&](int first_column, auto part, auto value) HWY_ATTR {
    for (int row = 0; row < lanes; row += width) {
      for (int lane = 0; lane < lanes; lane += width) {
        real square[width];
#pragma GCC unroll 8
        for (int i = 0; i < width; ++i) square[i] = value(*ahead[row + i], *mirror[row + i], lane);
        transpose(square);
#pragma GCC unroll 8
        for (int i = 0; i < width; ++i)
          hn::Store(square[i], Floats(), turned[first_column + lane + i].*part + row);
      }
    }
  };
  using E = const Element&;
  turn(0, &Element::re, [](E a, E b, int lane) HWY_ATTR { return load(a.re + lane) + load(b.re + lane); });
  turn(0, &Element::im, [](E a, E b, int lane) HWY_ATTR { return load(a.im + lane) - load(b.im + lane); });
  turn(lanes, &Element::re,
       [](E a, E b, int lane) HWY_ATTR { return load(a.im + lane) + load(b.im + lane); });
  turn(lanes, &Element::im,
       [](E a, E b, int lane) HWY_ATTR { return load(b.re + lane) - load(a.re + lane); });
  for (std::size_t i = 0; i < std::size_t{2} * lanes * tile_columns; i += width) {
    hn::Stream(load(reinterpret_cast<const float*>(turned) + i), Floats(), reinterpret_cast<float*>(out) + i);
  }
}

void transform_column_vectors(const Plan& plan, float mean, Workspace& space) {
  const Pass& pass = plan.columns;
  const std::size_t copy_length = pass.length / pass.copies;
  Element* const work = space.cached.data();
  Element* const input = work + pass.length;
  Element one{};
  std::ranges::fill(one.re, 1);
  const std::vector<Element> no_twiddles(pass.stages.size(), one);

  const std::size_t tile_rows = plan.tile_rows();
  std::fill(input + tile_rows, input + copy_length, Element{});
  for (std::size_t tile = 0; tile < plan.tiles(); ++tile) {
    const auto* const samples = reinterpret_cast<const float*>(&space.tiles[tile * plan.tile_pitch()]);
    for (std::size_t i = 0; i < tile_rows * tile_columns; i += width) {
      hn::Store((load(samples + i) - splat(mean)) * splat(0.5F), Floats(),
                reinterpret_cast<float*>(input) + i);
    }
    auto fetch_next = [&, next = plan.tile_pitch() * std::min(tile + 1, plan.tiles() - 1)](
                          std::size_t first, std::size_t count) {
      for (std::size_t row = first * tile_rows / pass.length; row < (first + count) * tile_rows / pass.length;
           ++row)
        hwy::Prefetch(&space.tiles[next + row]);
    };
    for (std::size_t copy = 0; copy < static_cast<std::size_t>(pass.copies); ++copy) {
      run_pass(pass, no_twiddles.data(), 0, {input, work + copy * copy_length, copy, 1}, fetch_next);
    }
    Element* out = &space.row_groups[tile * tile_columns];
    for (int row = 0; row <= pass.length / 2; row += lanes, out += plan.row_pitch())
      store_row_group(pass, work, row, out);
  }
  hwy::FlushStream();
}

/// Copies a band's grades to their bins, and to the bins that mirror them.
void order_grades(const Plan& plan, std::size_t first_group, std::size_t groups, Workspace& space) {
  constexpr std::size_t fetch_ahead = 16;
  const std::size_t end = plan.shape.harmonic_end + 1;
  const std::size_t row_count = plan.columns.length;
  const std::size_t pitch = band_pitch(plan);
  const std::span<const int> columns = plan.rows.frequencies;
  std::uint8_t* const grades = space.grades.data();
  const auto bins_at = [=, mirrored = plan.shape.padded - (groups * lanes - 1)](std::size_t position) {
    const std::size_t bin = first_group * lanes + columns[position] * row_count;
    return std::pair(bin, mirrored - bin);
  };
  for (std::size_t position = 0; position < columns.size(); ++position) {
    const auto [later, later_mirror] = bins_at(std::min(position + fetch_ahead, columns.size() - 1));
    hwy::Prefetch(grades + std::min({later, later_mirror, end}));

    const auto [bin, mirror] = bins_at(position);
    const std::uint64_t* const band = space.band.data() + position;
    for (std::size_t group = 0; bin < end && group < groups; ++group) {
      std::memcpy(grades + bin + group * lanes, band + group * pitch, lanes);
    }
    for (std::size_t group = 0; mirror < end && group < groups; ++group) {
      const std::uint64_t reversed = __builtin_bswap64(band[(groups - 1 - group) * pitch]);
      std::memcpy(grades + mirror + group * lanes, &reversed, lanes);
    }
  }
}

void transform_row_vectors(const Plan& plan, float grade_scale, Workspace& space) {
  const Pass& pass = plan.rows;
  const hn::Rebind<std::uint8_t, Floats> bytes;
  const hn::RebindToUnsigned<Floats> words;
  Element* const work = space.cached.data();
  for (std::size_t group = 0; group < plan.row_groups(); ++group) {
    float* const power = &space.power[group * pass.length * lanes];
    auto* const grades = reinterpret_cast<std::uint8_t*>(&space.band[group % band_groups * band_pitch(plan)]);
    const Element* const next =
        &space.row_groups[std::min(group + 1, plan.row_groups() - 1) * plan.row_pitch()];
    auto store_power = [=](std::size_t first, std::size_t count) HWY_ATTR {
      for (std::size_t position = first; position < first + count; ++position) {
        hwy::Prefetch(next + position);
        for (int lane = 0; lane < lanes; lane += width) {
          const real re = load(work[position].re + lane);
          const real im = load(work[position].im + lane);
          const real value = mad(re, re, im * im);
          hn::Stream(value, Floats(), power + position * lanes + lane);
          // Adding 2^23 leaves the nearest whole number in the lowest bits.
          const real grade = hn::Min(mad(value, splat(grade_scale), splat(0x1p23F)), splat(0x1p23F + 255));
          hn::StoreU(hn::TruncateTo(bytes, hn::BitCast(words, grade)), bytes,
                     grades + position * lanes + lane);
        }
      }
    };
    run_pass(pass, &plan.row_twiddles[group * pass.stages.size()], 0,
             {&space.row_groups[group * plan.row_pitch()], work, 0, 1}, store_power);
    const std::size_t in_band = group % band_groups + 1;
    if (in_band == band_groups || group + 1 == plan.row_groups())
      order_grades(plan, group + 1 - in_band, in_band, space);
  }
  hwy::FlushStream();
}

}  // namespace pulsegrid::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pulsegrid::cpu {

HWY_EXPORT(transform_column_vectors);
HWY_EXPORT(transform_row_vectors);

void transform_columns(const Plan& plan, float mean, Workspace& space) {
  HWY_DYNAMIC_DISPATCH(transform_column_vectors)(plan, mean, space);
}

void transform_rows(const Plan& plan, float grade_scale, Workspace& space) {
  HWY_DYNAMIC_DISPATCH(transform_row_vectors)(plan, grade_scale, space);
}

}  // namespace pulsegrid::cpu
#endif
