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

/// source_position() on a vector of samples. Neighbouring vectors nearly always share their table node and
/// their delay in whole samples, so both are remembered, and gathers are rare.
class Demodulator {
 public:
  using Floats = hn::CappedTag<float, lanes>;
  using Ints = hn::RebindToSigned<Floats>;
  using Float = hn::Vec<Floats>;
  using Int = hn::Vec<Ints>;
  static constexpr int width = hn::MaxLanes(Floats());

  Demodulator(std::span<const float> series, const Demodulation& demodulation)
      : series_(series.data()), last_(static_cast<std::int32_t>(series.size()) - 1), orbit_(demodulation) {}

  /// The demodulated samples from `first` on.
  HWY_INLINE Float samples_at(std::int32_t first) {
    const Int i = hn::Set(Ints(), first) + hn::Iota(Ints(), 0);
    const Int source = nearest_source(i, first);
    const std::int32_t start = first + offset_;
    if (HWY_LIKELY(hn::AllTrue(Ints(), source - i == hn::Set(Ints(), offset_)) && start >= 0 &&
                   start + width <= last_)) {
      return hn::LoadU(Floats(), series_ + start);
    }
    offset_ = hn::GetLane(source) - first;
    return hn::GatherIndex(Floats(), series_, hn::Clamp(source, hn::Zero(Ints()), hn::Set(Ints(), last_)));
  }

 private:
  static HWY_INLINE Float all(float value) { return hn::Set(Floats(), value); }

  HWY_INLINE Float table_sine(Float angle) {
    const Float turns = all(1 / table_two_pi) * angle;
    const Float turn = turns - hn::Floor(turns);
    const Float node = hn::Floor(hn::MulAdd(turn, all(table_steps), all(0.5F)));
    const Float d = all(table_two_pi) * hn::NegMulAdd(node, all(1.0F / table_steps), turn);
    const Float q = d * (all(0.5F) * d);
    if (HWY_UNLIKELY(!hn::AllTrue(Floats(), node == node_))) {
      node_ = node;
      sine_ = hn::GatherIndex(Floats(), table_.sine.data(), hn::ConvertTo(Ints(), node));
      cosine_ = hn::GatherIndex(Floats(), table_.cosine.data(), hn::ConvertTo(Ints(), node));
    }
    const Float slope = orbit_.cubic_weight == 0 ? d : d - d * q * all(orbit_.cubic_weight);
    return sine_ + slope * cosine_ - q * sine_;
  }

  HWY_INLINE Int nearest_source(Int i, std::int32_t first) {
    const Float index = hn::ConvertTo(Floats(), i);
    const Float sine =
        table_sine(all(orbit_.angular_rate) * (index * all(orbit_.sample_time_s)) + all(orbit_.phase_rad));
    const Float unbounded =
        all(orbit_.radius_lt_s) * sine * all(orbit_.sample_rate_hz) - all(orbit_.start_delay);
    const Float delay = hn::Clamp(unbounded, all(-max_delay_samples), all(max_delay_samples));
    // Adding a half in float32 could round; doubling cannot.
    const Float position = index - delay;
    const Int nearest = hn::ShiftRight<1>(hn::ConvertTo(Ints(), position + position) + hn::Set(Ints(), 1));
    if (HWY_LIKELY(first + width <= first_wide_sample)) return nearest;
    return hn::IfThenElse(i < hn::Set(Ints(), first_wide_sample), nearest, i - hn::NearestInt(delay));
  }

  const SineTable& table_ = sine_table();
  const float* series_;
  std::int32_t last_;
  Demodulation orbit_;
  std::int32_t offset_ = 0;
  Float node_ = all(-1);
  Float sine_ = all(0);
  Float cosine_ = all(0);
};

float resample_vectors(const Plan& plan, std::span<const float> series, const Demodulation& demodulation,
                       Workspace& space) {
  const Demodulator::Floats floats;
  const int row_length = plan.rows.length;
  const std::size_t tile_rows = plan.tile_rows();
  const auto sample_at = [&, tiles = reinterpret_cast<float*>(space.tiles.data())](std::size_t row,
                                                                                   std::size_t column) {
    return tiles + (column / tile_columns * tile_rows + row) * tile_columns + column % tile_columns;
  };

  Demodulator demodulator(series, demodulation);
  double total = 0;
  for (int row = 0; row * row_length < demodulation.length; ++row) {
    const int used = std::min(row_length, demodulation.length - row * row_length);
    auto sums = hn::Zero(floats);
    for (int column = 0; column < used; column += Demodulator::width) {
      auto samples = demodulator.samples_at(row * row_length + column);
      if (HWY_UNLIKELY(used - column < Demodulator::width)) {
        samples = hn::IfThenElseZero(hn::FirstN(floats, used - column), samples);
      }
      sums += samples;
      hn::Stream(samples, floats, sample_at(row, column));
    }
    total += hn::GetLane(hn::SumOfLanes(floats, sums));
  }
  hwy::FlushStream();

  const auto mean = static_cast<float>(total / std::max(1, demodulation.length));
  for (std::size_t row = demodulation.length / row_length, column = demodulation.length % row_length;
       row < tile_rows; ++row, column = 0) {
    for (; column < plan.row_pitch(); ++column) *sample_at(row, column) = mean;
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
