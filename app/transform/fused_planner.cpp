// Chooses a FusedPlan. Costs are picoseconds for each complex point, fitted to some 450 timed passes on an
// H200. Only their ratios matter, and those hold wherever memory is the limit.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <map>
#include <optional>

#include "app/search/backend.hpp"
#include "app/transform/factors.hpp"
#include "app/transform/fused_plan.hpp"

namespace pulsegrid {
namespace {

constexpr int max_radix = 32;
constexpr int max_real_radix = 64;
constexpr int max_held_points = 36;
constexpr int max_stages = 4;
constexpr int max_group_size = 512;
constexpr int max_local_bytes = 47 << 10;
constexpr int min_column_length = 16;
constexpr int max_pass_length = 12000;
constexpr int warp = 32;
constexpr double unusable = std::numeric_limits<double>::infinity();

constexpr double write_cost = 1.65;
constexpr double read_cost = 1.0;
constexpr double gather_cost = 2.8;  ///< Without padding.
constexpr double in_place_cost = 3.6;
constexpr double power_cost = 1.5;
constexpr double instruction_cost = 0.008;
constexpr double idle_instruction_cost = 0.02;
constexpr double exchange_cost = 0.42;
constexpr double demodulation_cost = 0.2;  ///< Of a sample.

double butterfly_instructions(const StagePlan& stage) {
  double each = stage.radix % 2 == 0 ? 2 : 6;
  int rest = stage.radix;
  for (const auto& [prime, cost] : {std::pair(2, 3.0), {3, 5.0}, {5, 7.5}, {7, 9.5}}) {
    for (; rest % prime == 0; rest /= prime) each += cost;
  }
  return stage.outputs < stage.radix ? 0.35 * each * stage.radix : each * stage.radix + 14;
}

/// How much longer memory takes when it is touched in pieces of this size.
double scatter_factor(int piece_bytes) { return 1 + 0.85 * std::pow(32.0 / piece_bytes, 2.7); }

struct PassChoice {
  double cost = unusable;
  std::optional<PassPlan> pass;
};

class Planner {
 public:
  Planner(int padded, int samples, GroupLimits limits)
      : padded_(padded),
        live_share_(1.0 * samples / padded),
        limits_{std::min(limits.work_items, max_group_size),
                std::min(limits.local_bytes - 64, max_local_bytes)} {}

  FusedPlan best_plan() {
    for (const int first : smooth_divisors(padded_)) {
      if (first < min_column_length || first > max_pass_length) continue;
      const int row_length = padded_ / first;
      if (row_length <= max_pass_length) consider({{PassKind::columns, first}, {PassKind::rows, row_length}});
    }
    if (best_cost_ < three_pass_floor + gather_cost * live_share_) return best_;
    for (const int first : smooth_divisors(padded_)) {
      if (first < min_column_length || first > 2048) continue;
      for (const int second : smooth_divisors(padded_ / first)) {
        const int third = padded_ / first / second;
        if (second > 1 && second <= 1024 && third <= 4096 && third >= 64) {
          consider({{PassKind::columns, first}, {PassKind::middle, second}, {PassKind::rows, third}});
        }
      }
    }
    if (best_cost_ == unusable) {
      throw UnsupportedShape(
          fmt::format("a transform of {} points does not fit work-groups of {} items and {} bytes", padded_,
                      limits_.work_items, limits_.local_bytes));
    }
    return best_;
  }

 private:
  using PassKey = std::pair<PassKind, int>;
  static constexpr double three_pass_floor =
      write_cost + in_place_cost + read_cost + power_cost + 3 * exchange_cost;

  void consider(const std::vector<PassKey>& keys) {
    FusedPlan plan{padded_, {}};
    double cost = 0;
    for (const PassKey& key : keys) {
      const PassChoice& choice = best_pass(key);
      if (!choice.pass) return;
      plan.passes.push_back(*choice.pass);
      const int across = key.first == PassKind::columns ? plan.row_length() : keys.back().second;
      const double part_tiles =
          key.first == PassKind::rows ? 1 : 1.0 * round_up(across, choice.pass->tile) / across;
      const double misaligned = key.first == PassKind::middle && across % 4 != 0 ? 1.15 : 1;
      cost += choice.cost * part_tiles * misaligned * 2 * plan.rows() / plan.column_length();
    }
    // Pooling writes four cells of two rows at a time, and short sides leave its blocks part empty.
    const int power_rows = padded_ / keys.back().second;
    const double pooling = power_rows % 8 == 0 ? 0 : power_rows % 2 == 0 ? 0.3 : 0.9;
    cost += pooling + 40.0 / power_rows + 20.0 / keys.back().second;
    if (cost < best_cost_) best_cost_ = cost, best_ = plan;
  }

  const PassChoice& best_pass(const PassKey& key) {
    const auto [entry, is_new] = passes_.try_emplace(key);
    if (is_new && key.second > 1) {
      std::vector<int> radices;
      try_radices(key.first, key.second, radices, entry->second);
    }
    return entry->second;
  }

  /// Tries each first radix, and the later ones in falling order.
  void try_radices(PassKind kind, int rest, std::vector<int>& radices, PassChoice& best) const {
    if (rest == 1) return try_layouts(kind, radices, best);
    if (radices.size() == max_stages) return;
    const int widest = radices.size() > 1                             ? radices.back()
                       : radices.empty() && kind == PassKind::columns ? max_real_radix
                                                                      : max_radix;
    const int narrowest = radices.size() == max_stages - 1 ? 5 : rest <= 4 ? 2 : 4;
    for (int radix = std::min(widest, rest); radix >= narrowest; --radix) {
      if (rest % radix != 0) continue;
      radices.push_back(radix);
      try_radices(kind, rest / radix, radices, best);
      radices.pop_back();
    }
  }

  void try_layouts(PassKind kind, const std::vector<int>& radices, PassChoice& best) const {
    std::vector<int> thread_counts;
    for (const StagePlan& stage : PassPlan(kind, radices, 1, 1).stages) {
      for (int turns = 1; turns * stage.outputs <= max_held_points && turns <= 4; ++turns) {
        thread_counts.push_back(divide_up(stage.butterflies(), turns));
      }
    }
    std::ranges::sort(thread_counts);
    thread_counts.erase(std::unique(thread_counts.begin(), thread_counts.end()), thread_counts.end());
    for (const int threads : thread_counts) {
      if (threads > limits_.work_items || PassPlan(kind, radices, threads, 1).held_points() > max_held_points)
        continue;
      for (int tile = 1; tile * threads <= limits_.work_items; tile *= 2) {
        PassPlan pass(kind, radices, threads, tile);
        const int split_bytes = static_cast<int>(sizeof(float)) * tile * pass.exchange_points();
        if (split_bytes > limits_.local_bytes) break;
        pass.split_exchange = 2 * split_bytes > limits_.local_bytes;
        if (const double cost = pass_cost(pass); cost < best.cost) best = {cost, pass};
      }
    }
  }

  [[nodiscard]] double memory_cost(const PassPlan& pass) const {
    const int point_bytes = 2 * sizeof(float);
    if (pass.kind == PassKind::columns)
      return write_cost * scatter_factor(point_bytes * pass.tile) + gather_cost * live_share_;
    if (pass.kind == PassKind::middle) return in_place_cost * scatter_factor(point_bytes * pass.tile);
    return read_cost * scatter_factor(point_bytes * pass.stages.front().butterflies()) +
           power_cost * scatter_factor(2 * pass.stages.back().butterflies());
  }

  [[nodiscard]] double arithmetic_cost(const PassPlan& pass) const {
    const int group = round_up(pass.group_size(), warp);
    double cost = 0;
    for (const StagePlan& stage : pass.stages) {
      const int slots = group * divide_up(stage.butterflies(), pass.threads);
      const int busy = pass.kind == PassKind::rows && pass.tile > 1
                           ? slots
                           : round_up(stage.butterflies() * pass.tile, warp);
      cost +=
          butterfly_instructions(stage) * (instruction_cost * busy + idle_instruction_cost * (slots - busy));
      if (&stage != &pass.stages.back())
        cost += (pass.split_exchange ? 1.2 : 1) * exchange_cost * busy * stage.outputs;
      if (stage.outputs < stage.radix)
        cost += demodulation_cost * busy * std::ceil(stage.radix * live_share_);
    }
    return cost / (pass.tile * (pass.kind == PassKind::columns ? pass.length / 2.0 : pass.length));
  }

  /// Work-groups overlap one another's waits, so it pays to fit several in a unit's registers.
  static double stall_factor(const PassPlan& pass) {
    int turns = 0;
    for (const StagePlan& stage : pass.stages)
      turns = std::max(turns, divide_up(stage.butterflies(), pass.threads));
    const int registers = round_up(2 * pass.held_points() + 2 * turns + 28, 8);
    const int warps = divide_up(pass.group_size(), warp);
    const int resident = 4 * (512 / registers) / warps;
    if (resident == 0) return unusable;
    const double alone = pass.kind == PassKind::columns && resident == 1 ? 0.35 : 0;
    const double few_warps = pass.kind == PassKind::columns && resident == 2 && warps <= 8 ? 0.08 : 0;
    const double ragged_rows = pass.kind == PassKind::rows && pass.threads % warp != 0 ? 0.125 : 0;
    return 1 + 0.2 / (resident * resident) + alone + few_warps + ragged_rows + 0.01 * std::max(0, turns - 4) +
           (warps < 2 ? 0.3 : 0);
  }

  [[nodiscard]] double pass_cost(const PassPlan& pass) const {
    return stall_factor(pass) * (memory_cost(pass) + arithmetic_cost(pass));
  }

  int padded_;
  double live_share_;
  GroupLimits limits_;
  std::map<PassKey, PassChoice> passes_;
  FusedPlan best_;
  double best_cost_ = unusable;
};

}  // namespace

FusedPlan plan_transform(int padded, int samples, GroupLimits limits) {
  return Planner(padded, samples, limits).best_plan();
}

}  // namespace pulsegrid
