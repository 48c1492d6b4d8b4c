#include <algorithm>
#include <bit>
#include <cstring>

#include "app/cpu/steps.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "app/cpu/find_hits.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace pulsegrid::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Bytes = hn::CappedTag<std::uint8_t, 32>;
constexpr std::uint32_t sums_at_once = hn::MaxLanes(Bytes());

/// Sixteen sums from i = 16 t on take harmonic l from the bins l t + harmonic_bin(0 .. 15, l).
alignas(16) constexpr auto harmonic_offsets = [] {
  std::array<std::array<std::uint8_t, 16>, 17> offsets{};
  for (int sixteenths = 1; sixteenths <= 16; ++sixteenths) {
    for (std::uint32_t i = 0; i < 16; ++i) offsets[sixteenths][i] = harmonic_bin(i, sixteenths);
  }
  return offsets;
}();

template <typename Tag>
HWY_INLINE auto harmonic_grades(Tag bytes, const std::uint8_t* grades, std::size_t first, int sixteenths) {
  const std::uint8_t* const start = grades + first / 16 * sixteenths;
  const auto offsets = hn::LoadDup128(bytes, harmonic_offsets[sixteenths].data());
  if constexpr (hn::MaxLanes(bytes) == 16) {
    return hn::TableLookupBytes(hn::LoadU(bytes, start), offsets);
  } else {
    const hn::Half<Tag> half;
    return hn::TableLookupBytes(
        hn::Combine(bytes, hn::LoadU(half, start + sixteenths), hn::LoadU(half, start)), offsets);
  }
}

HWY_NOINLINE void sum_exactly(const Plan& plan, const float* power, std::uint32_t i, std::uint32_t orbit,
                              CandidateList& candidates) {
  const Shape& shape = plan.shape;
  if (i < shape.half_window() || i >= shape.harmonic_end) return;
  float sum = 0;
  for (int level = 0; level < level_count; ++level) {
    for (int n = 0; n < new_harmonics_at(level); ++n)
      sum += power[plan.power_index(harmonic_bin(i, new_harmonic(level, n)))];
    const std::uint32_t bin = fundamental_bin(i, level);
    if (bin >= shape.half_window() && bin < shape.fundamental_end) {
      candidates.add({sum, bin, static_cast<std::uint32_t>(level), orbit});
    }
  }
}

void find_hit_vectors(const Plan& plan, const Workspace& space, const Screen& screen, std::uint32_t orbit,
                      CandidateList& candidates) {
  const Bytes bytes;
  const Shape& shape = plan.shape;
  const std::uint8_t* const grades = space.grades.data();
  hn::Vec<Bytes> marks[level_count];
  for (int level = 0; level < level_count; ++level) marks[level] = hn::Set(bytes, screen.marks[level]);

  for (std::uint32_t first = shape.half_window() / 16 * 16; first < shape.harmonic_end;
       first += sums_at_once) {
    auto sums = hn::Zero(bytes);
    auto shortfall = hn::Set(bytes, 255);
#pragma GCC unroll 5
    for (int level = 0; level < level_count; ++level) {
#pragma GCC unroll 8
      for (int n = 0; n < new_harmonics_at(level); ++n) {
        sums = hn::SaturatedAdd(sums, harmonic_grades(bytes, grades, first, new_harmonic(level, n)));
      }
      if (fundamental_bin(first, level) < shape.fundamental_end) {
        shortfall = hn::Min(shortfall, hn::SaturatedSub(marks[level], sums));
      }
    }
    const auto passed = shortfall == hn::Zero(bytes);
    if (HWY_LIKELY(hn::AllFalse(bytes, passed))) continue;
    std::uint64_t bits = 0;
    hn::StoreMaskBits(bytes, passed, reinterpret_cast<std::uint8_t*>(&bits));
    for (; bits != 0; bits &= bits - 1) {
      sum_exactly(plan, space.power.data(), first + std::countr_zero(bits), orbit, candidates);
    }
  }
}

}  // namespace pulsegrid::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pulsegrid::cpu {

HWY_EXPORT(find_hit_vectors);

void find_hits(const Plan& plan, const Workspace& space, const Screen& screen, std::uint32_t orbit,
               CandidateList& candidates) {
  HWY_DYNAMIC_DISPATCH(find_hit_vectors)(plan, space, screen, orbit, candidates);
}

}  // namespace pulsegrid::cpu
#endif
