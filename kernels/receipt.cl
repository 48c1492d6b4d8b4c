// Each template leaves a receipt: a few of its values as the search computed them, beside the same values
// worked out the slow and simple way. app/opencl/audit/receipts.hpp declares the same layout, and judges them.

typedef struct {
  float expected;
  float found;
  float size;  // Of the terms, which bounds what rounding can do.
} SpotCheck;

typedef struct {
  uint orbit_print;
  float middle_sample;
  SpotCheck column_sum;
  uint bin;
  SpotCheck amplitude;  // Of that bin.
  uint wrong_cells;
  uint groups_done;  // Of the last kernel.
} Receipt;

// exp(2 pi i step / steps)
INLINE float2 root_of_unity(uint step, uint steps) {
  const float half_turns = 2.0f * step / steps;
  return (float2)(cospi(half_turns), sinpi(half_turns));
}

// A term of a Fourier sum, and its square.
INLINE float4 fourier_term(float value, uint step, uint steps) {
  return (float4)(value * root_of_unity(step, steps), value * value, 0.0f);
}

INLINE void expect_amplitude(__global Receipt* receipt, uint bin, float4 terms) {
  receipt->bin = bin;
  receipt->amplitude.expected = sqrt(terms.x * terms.x + terms.y * terms.y);
  receipt->amplitude.size = sqrt(terms.z);
}

// Scatters the templates of a round over the values below `count`.
INLINE uint scattered(uint count) { return (template_index() + 1u) * 2654435761u % count; }

INLINE void open_receipt(__global Receipt* receipt, float orbit_rate, float start_delay, float middle_sample) {
  receipt->orbit_print = as_uint(orbit_rate) + as_uint(start_delay);
  receipt->middle_sample = middle_sample;
  receipt->wrong_cells = receipt->groups_done = 0;
}
