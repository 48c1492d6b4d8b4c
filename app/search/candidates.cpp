#include "app/search/candidates.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <tuple>

#include "common/error.hpp"

namespace pulsegrid {
namespace {

bool stronger(const Hit& a, const Hit& b) {
  return std::tie(a.sum, a.bin, b.orbit) > std::tie(b.sum, b.bin, a.orbit);
}

}  // namespace

CandidateList::CandidateList(const PerLevel<float>& thresholds) {
  std::ranges::transform(thresholds, floors_.begin(), [](float threshold) {
    return Floor{threshold, std::numeric_limits<std::uint32_t>::max()};
  });
}

void CandidateList::add(const Hit& hit) {
  if (!std::isfinite(hit.sum) || hit.level >= level_count) {
    throw Error(ExitCode::device_failed, "the search computed a power of {} at level {} of template {}",
                hit.sum, hit.level, hit.orbit + 1);
  }
  if (!floors_[hit.level].admits(hit.sum, hit.bin)) return;

  auto& list = levels_[hit.level];
  if (const auto rival = std::ranges::find(list, hit.bin, &Hit::bin); rival != list.end()) {
    if (!stronger(hit, *rival)) return;
    list.erase(rival);
  }
  list.insert(std::ranges::upper_bound(list, hit, stronger), hit);
  if (list.size() >= max_result_rows) {
    list.resize(max_result_rows);
    floors_[hit.level] = {list.back().sum, list.back().bin};
  }
}

std::vector<Hit> CandidateList::hits() const {
  std::vector<Hit> all;
  for (const auto& list : levels_) all.insert(all.end(), list.begin(), list.end());
  return all;
}

std::vector<ResultRow> CandidateList::rank(std::span<const Orbit> bank, double duration_s) const {
  std::vector<ResultRow> rows;
  for (const Hit& hit : hits()) {
    const Orbit& orbit = bank[hit.orbit];
    const auto level = static_cast<int>(hit.level);
    rows.push_back({.frequency_hz = hit.bin / duration_s,
                    .period_s = orbit.period_s,
                    .radius_lt_s = orbit.radius_lt_s,
                    .phase_rad = orbit.phase_rad,
                    .sigma = hit.sum / std::sqrt(harmonics_at(level)),
                    .score = significance(hit.sum, level),
                    .harmonics = harmonics_at(level)});
  }
  std::ranges::stable_sort(rows, std::greater{}, [](const ResultRow& row) {
    return std::tie(row.score, row.sigma, row.frequency_hz);
  });

  std::vector<ResultRow> best;
  std::set<double> seen;
  for (const ResultRow& row : rows) {
    if (best.size() < max_result_rows && seen.insert(row.frequency_hz).second) best.push_back(row);
  }
  return best;
}

}  // namespace pulsegrid
