#include "app/filterbank/row_kernels.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "app/filterbank/row_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pulsegrid::rows::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, square>;
using Ints = hn::RebindToSigned<Floats>;
using Shorts = hn::Repartition<std::int16_t, Floats>;
constexpr std::size_t int_lanes = hn::MaxLanes(Ints());
constexpr std::size_t short_lanes = hn::MaxLanes(Shorts());
constexpr std::size_t vectors_at_once = 4;
static_assert(sum_granule % (vectors_at_once * short_lanes) == 0);

HWY_INLINE auto load_values(const float* values) { return hn::LoadU(Floats(), values); }

HWY_INLINE auto load_values(const std::uint8_t* values) {
  return hn::ConvertTo(Floats(), hn::PromoteTo(Ints(), hn::LoadU(hn::Rebind<std::uint8_t, Ints>(), values)));
}

HWY_INLINE auto load_shorts(const std::int16_t* row) { return hn::LoadU(Shorts(), row); }

HWY_INLINE auto load_shorts(const std::int8_t* row) {
  return hn::PromoteTo(Shorts(), hn::LoadU(hn::Rebind<std::int8_t, Shorts>(), row));
}

/// Adding 1.5 × 2^23 leaves the nearest integer in a float's low bits.
HWY_INLINE auto rounded_within(hn::Vec<Floats> value, float limit) {
  const auto bias = hn::Set(Floats(), 12582912.0F);
  const auto limited = hn::Min(hn::Max(value, hn::Set(Floats(), -limit)), hn::Set(Floats(), limit));
  return hn::Sub(hn::BitCast(Ints(), hn::Add(limited, bias)), hn::BitCast(Ints(), bias));
}

template <typename Value>
HWY_INLINE void scale_any(const Value* values, const float* gains, const float* offsets,
                          std::span<std::int8_t> levels) {
  const hn::Rebind<std::int8_t, Ints> bytes;
  for (std::size_t i = 0; i < levels.size(); i += int_lanes) {
    auto level = hn::Add(hn::Mul(load_values(values + i), load_values(gains + i)), load_values(offsets + i));
    if constexpr (std::is_same_v<Value, float>) level = hn::IfThenElseZero(hn::Eq(level, level), level);
    hn::StoreU(hn::DemoteTo(bytes, rounded_within(level, 127)), bytes, levels.data() + i);
  }
}

void scale_floats(const float* values, const float* gains, const float* offsets,
                  std::span<std::int8_t> levels) {
  scale_any(values, gains, offsets, levels);
}

void scale_bytes(const std::uint8_t* values, const float* gains, const float* offsets,
                 std::span<std::int8_t> levels) {
  scale_any(values, gains, offsets, levels);
}

std::int32_t tally_row(std::span<const std::int8_t> levels, std::int32_t* sums, std::int32_t* squares) {
  const Ints ints;
  auto total = hn::Zero(ints);
  for (std::size_t i = 0; i < levels.size(); i += int_lanes) {
    const auto level = hn::PromoteTo(ints, hn::LoadU(hn::Rebind<std::int8_t, Ints>(), levels.data() + i));
    total = hn::Add(total, level);
    hn::StoreU(hn::Add(hn::LoadU(ints, sums + i), level), ints, sums + i);
    hn::StoreU(hn::Add(hn::LoadU(ints, squares + i), hn::Mul(level, level)), ints, squares + i);
  }
  return hn::GetLane(hn::SumOfLanes(ints, total));
}

/// Four perfect shuffles of sixteen rows transpose them.
HWY_INLINE void transpose_square(const std::int8_t* from, std::size_t from_stride, std::int8_t* to,
                                 std::size_t to_stride) {
  const hn::FixedTag<std::int8_t, square> bytes;
  hn::Vec<decltype(bytes)> lines[2][square];
#pragma GCC unroll 16
  for (std::size_t i = 0; i < square; ++i) lines[0][i] = hn::LoadU(bytes, from + i * from_stride);
#pragma GCC unroll 4
  for (std::size_t round = 0; round < 4; ++round) {
    const auto& before = lines[round % 2];
    auto& after = lines[1 - round % 2];
#pragma GCC unroll 8
    for (std::size_t i = 0; i < square / 2; ++i) {
      after[2 * i] = hn::InterleaveLower(bytes, before[i], before[i + square / 2]);
      after[2 * i + 1] = hn::InterleaveUpper(bytes, before[i], before[i + square / 2]);
    }
  }
#pragma GCC unroll 16
  for (std::size_t i = 0; i < square; ++i) hn::StoreU(lines[0][i], bytes, to + i * to_stride);
}

void transpose_squares(const std::int8_t* spectra, std::size_t times, std::size_t channels, std::int8_t* rows,
                       std::size_t stride) {
  for (std::size_t channel = 0; channel < channels; channel += square) {
    for (std::size_t time = 0; time < times; time += square) {
      transpose_square(spectra + time * channels + channel, channels, rows + channel * stride + time, stride);
    }
  }
}

template <typename Term>
HWY_INLINE void add_vectors(const Term* base, std::span<const std::size_t> starts, std::int16_t* sums) {
  hn::Vec<Shorts> totals[vectors_at_once];
#pragma GCC unroll 4
  for (auto& total : totals) total = hn::Zero(Shorts());
  for (const std::size_t start : starts) {
#pragma GCC unroll 4
    for (std::size_t i = 0; i < vectors_at_once; ++i)
      totals[i] = hn::Add(totals[i], load_shorts(base + start + i * short_lanes));
  }
#pragma GCC unroll 4
  for (std::size_t i = 0; i < vectors_at_once; ++i) hn::StoreU(totals[i], Shorts(), sums + i * short_lanes);
}

void add_level_rows(const std::int8_t* base, std::span<const std::size_t> starts,
                    std::span<std::int16_t> sums) {
  for (std::size_t time = 0; time < sums.size(); time += vectors_at_once * short_lanes) {
    add_vectors(base + time, starts, sums.data() + time);
  }
}

void add_sum_rows(const std::int16_t* base, std::span<const std::size_t> starts, std::size_t at_once,
                  float gain, std::span<std::int16_t> sums) {
  const hn::Rebind<std::int16_t, Ints> halves;
  for (std::size_t time = 0; time < sums.size(); time += vectors_at_once * short_lanes) {
    std::int16_t* const next = sums.data() + time;
    hn::Vec<Ints> totals[2 * vectors_at_once];
#pragma GCC unroll 8
    for (auto& total : totals) total = hn::Zero(Ints());
    for (std::size_t row = 0; row < starts.size(); row += at_once) {
      add_vectors(base + time, starts.subspan(row, std::min(at_once, starts.size() - row)), next);
#pragma GCC unroll 8
      for (std::size_t i = 0; i < 2 * vectors_at_once; ++i) {
        totals[i] = hn::Add(totals[i], hn::PromoteTo(Ints(), hn::LoadU(halves, next + i * int_lanes)));
      }
    }
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 2 * vectors_at_once; ++i) {
      const auto scaled = hn::Mul(hn::ConvertTo(Floats(), totals[i]), hn::Set(Floats(), gain));
      hn::StoreU(hn::DemoteTo(halves, rounded_within(scaled, 32767)), halves, next + i * int_lanes);
    }
  }
}

}  // namespace pulsegrid::rows::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pulsegrid::rows {

HWY_EXPORT(scale_floats);
HWY_EXPORT(scale_bytes);
HWY_EXPORT(tally_row);
HWY_EXPORT(transpose_squares);
HWY_EXPORT(add_level_rows);
HWY_EXPORT(add_sum_rows);

void scale(const float* values, const float* gains, const float* offsets, std::span<std::int8_t> levels) {
  HWY_DYNAMIC_DISPATCH(scale_floats)(values, gains, offsets, levels);
}

void scale(const std::uint8_t* values, const float* gains, const float* offsets,
           std::span<std::int8_t> levels) {
  HWY_DYNAMIC_DISPATCH(scale_bytes)(values, gains, offsets, levels);
}

std::int32_t tally(std::span<const std::int8_t> levels, std::int32_t* sums, std::int32_t* squares) {
  return HWY_DYNAMIC_DISPATCH(tally_row)(levels, sums, squares);
}

void transpose(const std::int8_t* spectra, std::size_t times, std::size_t channels, std::int8_t* rows,
               std::size_t stride) {
  HWY_DYNAMIC_DISPATCH(transpose_squares)(spectra, times, channels, rows, stride);
}

void add_levels(const std::int8_t* base, std::span<const std::size_t> starts, std::span<std::int16_t> sums) {
  HWY_DYNAMIC_DISPATCH(add_level_rows)(base, starts, sums);
}

void add_sums(const std::int16_t* base, std::span<const std::size_t> starts, std::size_t at_once, float gain,
              std::span<std::int16_t> sums) {
  HWY_DYNAMIC_DISPATCH(add_sum_rows)(base, starts, at_once, gain, sums);
}

}  // namespace pulsegrid::rows
#endif
