// Starts every program. Names in capitals that no file defines come from the host.

// Demodulation is defined operation by operation; everything else fuses where it calls mad().
#pragma OPENCL FP_CONTRACT OFF

#define INLINE static inline __attribute__((always_inline))
#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void

// The host may cut a launch into slices, whose offsets get_group_id() would not count.
INLINE int group_index() { return (int)((uint)get_global_id(0) / GROUP_SIZE); }
// The remainder tells the compiler the range, which settles many bounds checks.
INLINE int local_index() { return (int)((uint)get_local_id(0) % GROUP_SIZE); }

// Dimension 1 runs over a batch of templates. Each has a place in the host's list and a slot in the buffers.
INLINE int template_index() { return (int)get_global_id(1); }
INLINE size_t slot_index() { return get_group_id(1); }

// What the generated butterflies are written in.
typedef float real;
#define splat(constant) (constant)
#define msub(a, b, c) mad(a, b, -(c))
#define nmad(a, b, c) mad(-(a), b, c)

// The sum of `mine` over a work-group whose size is a power of two, added in a fixed order. The first barrier lets
// it be called again on the same memory.
#define DEFINE_GROUP_SUM(name, type)                             \
  INLINE type name(type mine, __local type* sums) {              \
    const int me = local_index();                                \
    barrier(CLK_LOCAL_MEM_FENCE);                                \
    sums[me] = mine;                                             \
    for (int others = GROUP_SIZE / 2; others > 0; others /= 2) { \
      barrier(CLK_LOCAL_MEM_FENCE);                              \
      if (me < others) sums[me] += sums[me + others];            \
    }                                                            \
    barrier(CLK_LOCAL_MEM_FENCE);                                \
    return sums[0];                                              \
  }
DEFINE_GROUP_SUM(group_sum, float)
DEFINE_GROUP_SUM(group_sums, float4)
