#pragma once

// How the fused kernels divide a transform: into two passes through device memory, or three if it is too
// long for that, and each pass into stages of butterflies that meet in local memory. The plan decides the
// rounding, so it comes from a model of the costs and never from a timing.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <vector>

namespace pulsegrid {

struct GroupLimits {
  int work_items = 0;
  int local_bytes = 0;

  /// For kernels that would do with any power of two.
  [[nodiscard]] int usual_group_size() const {
    return static_cast<int>(std::bit_floor<unsigned>(std::min(256, work_items)));
  }
};

enum class PassKind { columns, middle, rows };

/// The sizes in kernels/stage.cl.
struct StagePlan {
  int radix = 0;
  int outputs = 0;
  int kept = 0;
  int remaining = 0;
  int pitch = 0;  ///< Between subsequences, where the outputs cross local memory.

  [[nodiscard]] int butterflies() const { return kept * remaining; }
};

struct PassPlan {
  PassPlan(PassKind of_kind, const std::vector<int>& radices, int with_threads, int with_tile);

  [[nodiscard]] int group_size() const { return threads * tile; }
  /// The points of one sequence that local memory must hold.
  [[nodiscard]] int exchange_points() const;
  /// The points that a work-item holds at most; real ones count whole only in `register_slots`.
  [[nodiscard]] int held_points() const;
  [[nodiscard]] int register_slots() const;

  PassKind kind;
  int length = 1;
  int threads;  ///< For each sequence.
  int tile;     ///< Sequences in a work-group.
  bool split_exchange = false;
  std::vector<StagePlan> stages;
};

struct FusedPlan {
  int padded = 0;
  std::vector<PassPlan> passes;

  [[nodiscard]] int column_length() const { return passes.front().length; }
  [[nodiscard]] int rows() const { return column_length() / 2 + 1; }
  [[nodiscard]] int row_length() const { return padded / column_length(); }
  [[nodiscard]] int row_pitch() const;
  [[nodiscard]] std::uint64_t spectrum_bytes() const;
  [[nodiscard]] std::size_t groups(const PassPlan& pass) const;
  [[nodiscard]] std::string describe() const;
};

/// Throws UnsupportedShape if the limits are too small for any plan.
FusedPlan plan_transform(int padded, int samples, GroupLimits limits);

}  // namespace pulsegrid
