// Runs a Pass on eight transforms at once. Highway includes this once for each instruction set.

#if defined(PULSEGRID_PASS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PULSEGRID_PASS_INL
#undef PULSEGRID_PASS_INL
#else
#define PULSEGRID_PASS_INL
#endif

#include <hwy/highway.h>

#include <utility>

#include "app/cpu/plan.hpp"
#include "app/cpu/radices.hpp"

HWY_BEFORE_NAMESPACE();
namespace pulsegrid::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, lanes>;
using real = hn::Vec<Floats>;
inline constexpr int width = hn::MaxLanes(Floats());

HWY_INLINE real splat(float value) { return hn::Set(Floats(), value); }
HWY_INLINE real load(const float* from) { return hn::Load(Floats(), from); }
HWY_INLINE real mad(real a, real b, real c) { return hn::MulAdd(a, b, c); }
HWY_INLINE real msub(real a, real b, real c) { return hn::MulSub(a, b, c); }
HWY_INLINE real nmad(real a, real b, real c) { return hn::NegMulAdd(a, b, c); }

#include "generated/butterflies.inc"

struct Blocks {
  const Element* in;
  Element* out;
  std::size_t first;  ///< Among all the blocks of its stage.
  std::size_t count;
};

template <int radix>
HWY_INLINE void one_butterfly(const Element* in, Element* out, std::size_t stride, int lane, real wr,
                              real wi) {
  real re[radix];
  real im[radix];
#pragma GCC unroll 16
  for (int m = 0; m < radix; ++m)
    re[m] = load(in[m * stride].re + lane), im[m] = load(in[m * stride].im + lane);
  butterfly(re, im, wr, wi);
#pragma GCC unroll 16
  for (int m = 0; m < radix; ++m) {
    hn::Store(re[m], Floats(), out[m * stride].re + lane);
    hn::Store(im[m], Floats(), out[m * stride].im + lane);
  }
}

template <int radix>
void run_stage(const Stage& stage, const Element& lane_twiddle, Blocks blocks) {
  const std::size_t stride = stage.stride;
  const std::complex<float>* const twiddles = stage.twiddles.data() + blocks.first;
  for (int lane = 0; lane < lanes; lane += width) {
    const real lane_re = load(lane_twiddle.re + lane);
    const real lane_im = load(lane_twiddle.im + lane);
    for (std::size_t block = 0; block < blocks.count; ++block) {
      const real block_re = splat(twiddles[block].real());
      const real block_im = splat(twiddles[block].imag());
      const real wr = nmad(block_im, lane_im, block_re * lane_re);
      const real wi = mad(block_im, lane_re, block_re * lane_im);
      const std::size_t start = block * radix * stride;
      if (stride == 1) {  // Told apart, so that no twiddles are set aside for a loop that runs once.
        one_butterfly<radix>(blocks.in + start, blocks.out + start, 1, lane, wr, wi);
        continue;
      }
      for (std::size_t j = start; j < start + stride; ++j) {
        one_butterfly<radix>(blocks.in + j, blocks.out + j, stride, lane, wr, wi);
      }
    }
  }
}

template <std::size_t... choice>
HWY_INLINE void run_any_stage(const Stage& stage, const Element& lane_twiddle, Blocks blocks,
                              std::index_sequence<choice...> /*choices*/) {
  ((stage.radix == cpu_radices[choice] ? run_stage<cpu_radices[choice]>(stage, lane_twiddle, blocks)
                                       : void()),
   ...);
}

/// Transforms blocks from stage `index` on, depth first so that the later stages stay in the first-level
/// cache. finished(position, count) is called for each stretch of outputs while it is still there.
template <typename Finished>
void run_pass(const Pass& pass, const Element* lane_twiddles, std::size_t index, Blocks blocks,
              Finished& finished) {
  constexpr std::size_t nearest_elements = 256;
  if (index == pass.stages.size()) return finished(blocks.first, blocks.count);

  const Stage& stage = pass.stages[index];
  run_any_stage(stage, lane_twiddles[index], blocks, std::make_index_sequence<cpu_radices.size()>());
  const std::size_t count = blocks.count * stage.radix;
  const std::size_t together = std::max<std::size_t>(1, nearest_elements / stage.stride);
  for (std::size_t block = 0; block < count; block += together) {
    Element* const start = blocks.out + block * stage.stride;
    run_pass(pass, lane_twiddles, index + 1,
             {start, start, blocks.first * stage.radix + block, std::min(together, count - block)}, finished);
  }
}

}  // namespace pulsegrid::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
