#include "app/transform/fused_plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "app/transform/factors.hpp"

namespace pulsegrid {
namespace {

constexpr int local_banks = 32;

/// A pitch that spreads neighbouring work-items' writes over the banks of local memory.
int choose_pitch(const StagePlan& stage, int interleaved) {
  const int least = stage.kept * stage.outputs;
  const int banks = std::max(1, local_banks / interleaved);
  if (stage.kept == 1) return banks == 1 ? least : least | 1;
  const int padding = ((stage.kept - least) % banks + banks) % banks;
  return 8 * padding <= least && stage.kept % banks != 0 ? least + padding : least;
}

}  // namespace

PassPlan::PassPlan(PassKind of_kind, const std::vector<int>& radices, int with_threads, int with_tile)
    : kind(of_kind), threads(with_threads), tile(with_tile) {
  for (const int radix : radices) length *= radix;
  int kept = 1;
  int remaining = length;
  for (const int radix : radices) {
    const bool real = kind == PassKind::columns && stages.empty();
    remaining /= radix;
    StagePlan stage{radix, real ? radix / 2 + 1 : radix, kept, remaining};
    stage.pitch = choose_pitch(stage, kind == PassKind::rows ? 1 : tile);
    kept *= stage.outputs;
    stages.push_back(stage);
  }
}

int PassPlan::exchange_points() const {
  constexpr int least_sources = 8;  // For each work-item of kernels/columns.cl.
  int points = kind == PassKind::columns ? least_sources * threads : 1;
  for (std::size_t i = 0; i + 1 < stages.size(); ++i)
    points = std::max(points, stages[i].pitch * stages[i].remaining);
  return points;
}

int PassPlan::held_points() const {
  int points = 0;
  for (const StagePlan& stage : stages)
    points = std::max(points, divide_up(stage.butterflies(), threads) * stage.outputs);
  return points;
}

int PassPlan::register_slots() const {
  int slots = 0;
  for (const StagePlan& stage : stages)
    slots = std::max(slots, divide_up(stage.butterflies(), threads) * stage.radix);
  return slots;
}

int FusedPlan::row_pitch() const { return round_up(row_length(), std::max(16, passes.front().tile)); }

std::uint64_t FusedPlan::spectrum_bytes() const { return 2 * sizeof(float) * rows() * row_pitch(); }

std::size_t FusedPlan::groups(const PassPlan& pass) const {
  const int lines = row_length() / pass.length;
  if (pass.kind == PassKind::columns) return divide_up(row_length(), pass.tile);
  return pass.kind == PassKind::middle ? rows() * divide_up(lines, pass.tile)
                                       : divide_up(rows() * lines, pass.tile);
}

std::string FusedPlan::describe() const {
  std::vector<std::string> parts;
  for (const PassPlan& pass : passes) {
    std::vector<int> radices;
    for (const StagePlan& stage : pass.stages) radices.push_back(stage.radix);
    parts.push_back(fmt::format("{}:{}:{}{}", fmt::join(radices, "x"), pass.threads, pass.tile,
                                pass.split_exchange ? "s" : ""));
  }
  return fmt::format("{}", fmt::join(parts, ","));
}

}  // namespace pulsegrid
