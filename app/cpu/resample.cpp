#include <algorithm>

#include "app/cpu/steps.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "app/cpu/resample.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pulsegrid::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, lanes>;
using Ints = hn::RebindToSigned<Floats>;
using Float = hn::Vec<Floats>;
using Int = hn::Vec<Ints>;
constexpr int width = hn::MaxLanes(Floats());
constexpr int stretch = 256;

HWY_INLINE Float all(float value) { return hn::Set(Floats(), value); }
HWY_INLINE Int indices_from(std::int32_t first) { return hn::Set(Ints(), first) + hn::Iota(Ints(), 0); }

// source_position() on a stretch of samples, in short loops: as one it would be too long a chain for the
// processor to overlap. Neighbouring vectors nearly always share their table node and their delay in whole
// samples, so gathers are rare.

HWY_INLINE void find_turns(const Demodulation orbit, std::int32_t first, int count, float* turns) {
  Int i = indices_from(first);
  for (int at = 0; at < count; at += width, i += hn::Set(Ints(), width)) {
    const Float time_s = hn::ConvertTo(Floats(), i) * all(orbit.sample_time_s);
    const Float whole = all(1 / table_two_pi) * (all(orbit.angular_rate) * time_s + all(orbit.phase_rad));
    hn::Store(whole - hn::Floor(whole), Floats(), turns + at);
  }
}

HWY_INLINE void turns_to_delays(const Demodulation orbit, const SineTable& table, int count, float* values) {
  Float known_node = all(-1);
  Float sine = all(0);
  Float cosine = all(0);
  for (int at = 0; at < count; at += width) {
    const Float turn = hn::Load(Floats(), values + at);
    const Float node = hn::Floor(hn::MulAdd(turn, all(table_steps), all(0.5F)));
    if (HWY_UNLIKELY(!hn::AllTrue(Floats(), node == known_node))) {
      known_node = node;
      sine = hn::GatherIndex(Floats(), table.sine.data(), hn::ConvertTo(Ints(), node));
      cosine = hn::GatherIndex(Floats(), table.cosine.data(), hn::ConvertTo(Ints(), node));
    }
    const Float d = all(table_two_pi) * hn::NegMulAdd(node, all(1.0F / table_steps), turn);
    const Float q = d * (all(0.5F) * d);
    const Float slope = d - d * q * all(orbit.cubic_weight);
    hn::Store(sine + slope * cosine - q * sine, Floats(), values + at);
  }
  for (int at = 0; at < count; at += width) {
    const Float delay = all(orbit.radius_lt_s) * hn::Load(Floats(), values + at) * all(orbit.sample_rate_hz) -
                        all(orbit.start_delay);
    hn::Store(hn::Clamp(delay, all(-max_delay_samples), all(max_delay_samples)), Floats(), values + at);
  }
}

HWY_INLINE Int nearest_source(std::int32_t first, Float delay) {
  const Int i = indices_from(first);
  // Adding a half in float32 could round; doubling cannot.
  const Float position = hn::ConvertTo(Floats(), i) - delay;
  const Int nearest = hn::ShiftRight<1>(hn::ConvertTo(Ints(), position + position) + hn::Set(Ints(), 1));
  if (HWY_LIKELY(first + width <= first_wide_sample)) return nearest;
  return hn::IfThenElse(i < hn::Set(Ints(), first_wide_sample), nearest, i - hn::NearestInt(delay));
}

HWY_INLINE void delays_to_samples(std::span<const float> series, std::int32_t first, int count,
                                  float* values) {
  const auto last = static_cast<std::int32_t>(series.size()) - 1;
  std::int32_t start = hn::GetLane(nearest_source(first, hn::Load(Floats(), values)));
  for (int at = 0; at < count; at += width, start += width) {
    const Int source = nearest_source(first + at, hn::Load(Floats(), values + at));
    if (HWY_LIKELY(hn::AllTrue(Ints(), source == indices_from(start)) && start >= 0 &&
                   start + width <= last)) {
      hn::Store(hn::LoadU(Floats(), series.data() + start), Floats(), values + at);
    } else {
      const Int clamped = hn::Clamp(source, hn::Zero(Ints()), hn::Set(Ints(), last));
      hn::Store(hn::GatherIndex(Floats(), series.data(), clamped), Floats(), values + at);
      start = hn::ExtractLane(clamped, width - 1) - (width - 1);
    }
  }
}

float resample_vectors(const Plan& plan, std::span<const float> series, const Demodulation& demodulation,
                       Workspace& space) {
  const int row_length = plan.rows.length;
  const std::size_t tile_rows = plan.tile_rows();
  const std::size_t tile_pitch = plan.tile_pitch();
  const auto sample_at = [=, tiles = reinterpret_cast<float*>(space.tiles.data())](std::size_t row,
                                                                                   std::size_t column) {
    return tiles + (column / tile_columns * tile_pitch + row) * tile_columns + column % tile_columns;
  };

  const SineTable& table = sine_table();
  HWY_ALIGN float values[stretch + tile_columns];
  double total = 0;
  for (int row = 0; row * row_length < demodulation.length; ++row) {
    const int used = std::min(row_length, demodulation.length - row * row_length);
    Float sums = all(0);
    for (int column = 0; column < used; column += stretch) {
      const int first = row * row_length + column;
      const int count = std::min(stretch, used - column);
      const auto source = steady_source(demodulation, first, first + count - 1);
      const bool steady =
          source && count % tile_columns == 0 && *source >= 0 && *source + count <= std::ssize(series);
      if (!steady) {
        find_turns(demodulation, first, count, values);
        turns_to_delays(demodulation, table, count, values);
        delays_to_samples(series, first, count, values);
        std::fill_n(values + count, tile_columns, 0.0F);
      }
      const float* const samples = steady ? series.data() + *source : values;
      for (int at = 0; at < count; at += tile_columns) {
        float* const line = sample_at(row, column + at);
#pragma GCC unroll 4
        for (int lane = 0; lane < tile_columns; lane += width) {
          sums += hn::LoadU(Floats(), samples + at + lane);
          hn::Stream(hn::LoadU(Floats(), samples + at + lane), Floats(), line + lane);
        }
      }
    }
    total += hn::GetLane(hn::SumOfLanes(Floats(), sums));
  }
  hwy::FlushStream();

  const auto mean = static_cast<float>(total / std::max(1, demodulation.length));
  for (std::size_t row = demodulation.length / row_length, column = demodulation.length % row_length;
       row < tile_rows; ++row, column = 0) {
    for (; column < plan.tiles() * tile_columns; ++column) *sample_at(row, column) = mean;
  }
  return mean;
}

}  // namespace pulsegrid::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pulsegrid::cpu {

HWY_EXPORT(resample_vectors);

float resample(const Plan& plan, std::span<const float> series, const Demodulation& demodulation,
               Workspace& space) {
  return HWY_DYNAMIC_DISPATCH(resample_vectors)(plan, series, demodulation, space);
}

}  // namespace pulsegrid::cpu
#endif
