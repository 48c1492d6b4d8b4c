#include "server-stub/views/ranking.hpp"

#include <cmath>
#include <map>

namespace pulsegrid::server::views {
namespace {

/// A series `s` in SQL: one pointing of the telescope, at any dispersion measure.
constexpr std::string_view observation_sql = "printf('%.8f %s', s.start_mjd, s.source)";

/// The results that will be sifted, and where each came from.
struct Evidence {
  struct Origin {
    Id series_id = 0;
    std::string label;
    bool validated = true;
  };

  /// Without `contents`, the series only shows that its dispersion measure was searched.
  void add(Database& database, Id series_id, std::string_view contents, bool validated) {
    auto& searched = series.emplace_back();
    auto& origin = origins.emplace_back(Origin{.series_id = series_id, .validated = validated});
    static const auto sql =
        "SELECT " + std::string(observation_sql) +
        ", duration_s, dispersion_measure, sample_time_s, label FROM series s WHERE id = ?";
    database.query(sql, series_id)
        .next(searched.observation, searched.duration_s, searched.dispersion_measure, searched.sample_time_s,
              origin.label);
    if (!contents.empty()) searched.rows = parse_result(contents, origin.label).rows;
  }

  std::vector<SearchedSeries> series;
  std::vector<Origin> origins;
};

void add_strongest(Database& database, Id batch_id, std::int64_t depth, std::int64_t max_per_observation,
                   Evidence& evidence) {
  constexpr int max_skipped_factor = 50;
  struct Seen {
    std::int64_t series = 0;
    std::pair<double, Id> highest_skipped;  ///< A dispersion measure, and its series.
  };
  std::map<std::string, Seen> observations;
  auto rows = database.query("SELECT s.id, dispersion_measure, " + std::string(observation_sql) + R"(
      FROM results r JOIN series s ON s.id = series_id WHERE r.batch_id = ? ORDER BY best_score DESC LIMIT ?)",
                             batch_id, depth * max_skipped_factor);
  Id id = 0;
  double dm = 0;
  for (std::string observation; std::ssize(evidence.series) < depth && rows.next(id, dm, observation);) {
    auto& seen = observations[observation];
    if (++seen.series <= max_per_observation) {
      evidence.add(database, id,
                   database.value<std::string>("SELECT contents FROM results WHERE series_id = ?", id), true);
    } else {
      seen.highest_skipped = std::max(seen.highest_skipped, {dm, id});
    }
  }
  // A peak at DM 0 is a sign of interference only if higher ones were tried.
  for (const auto& [name, seen] : observations) {
    if (seen.highest_skipped.second != 0) evidence.add(database, seen.highest_skipped.second, "", true);
  }
}

/// Adds one result of each work unit that awaits another. Returns their searched bins, a slice's pro rata.
double add_unconfirmed(Database& database, Id batch_id, std::int64_t depth, Evidence& evidence) {
  auto rows = database.query(R"(
      SELECT s.id, contents, 1.0 * searched_bins / slices
      FROM (SELECT min(t.id) AS id, first_series_id FROM tasks t INDEXED BY tasks_live_by_host
              CROSS JOIN work_units w ON w.id = work_unit_id
            WHERE t.state = 'returned' AND batch_id = ? AND w.state IN ('queued', 'running', 'awaiting')
            GROUP BY w.id) t
        JOIN outputs ON task_id = t.id JOIN series s ON s.id = first_series_id + position LIMIT ?)",
                             batch_id, depth);
  double all_bins = 0;
  double bins = 0;
  std::string contents;
  for (Id id = 0; rows.next(id, contents, bins); all_bins += bins)
    evidence.add(database, id, contents, false);
  return all_bins;
}

/// Sifting spends most of its time on rows of noise, of which only the strongest can reach the ranking.
void thin_out_noise(std::vector<SearchedSeries>& all_series, double trials, std::int64_t rows_kept) {
  const auto strength = [](const ResultRow& row) { return std::pair(row.score, row.sigma); };
  const double noise_score = std::log10(trials);  // Noise makes about one row this strong.
  std::vector<std::pair<double, double>> weak;
  for (const auto& series : all_series) {
    for (const auto& row : series.rows) {
      if (row.score < noise_score) weak.push_back(strength(row));
    }
  }
  if (std::ssize(weak) <= rows_kept) return;
  const auto weakest_kept = weak.begin() + rows_kept - 1;
  std::nth_element(weak.begin(), weakest_kept, weak.end(), std::greater());
  for (auto& series : all_series) {
    std::erase_if(series.rows, [&](const ResultRow& row) { return strength(row) < *weakest_kept; });
  }
}

}  // namespace

Ranking rank_batch(Database& database, Id batch_id, const RankingOptions& options) {
  std::string name;
  std::int64_t series_done = 0;
  double bins = 0;
  double templates = 0;
  SearchExtent extent;
  database
      .query(
          "SELECT name, series_done, bins_done, templates, padding, window_bins / padding FROM batches WHERE "
          "id = ?",
          batch_id)
      .next(name, series_done, bins, templates, extent.padding, extent.window_cells);

  Ranking ranking{.is_complete = series_done <= options.depth};
  Evidence evidence;
  add_strongest(database, batch_id, options.depth,
                ranking.is_complete ? options.depth : (options.depth + 9) / 10, evidence);
  if (options.unconfirmed) bins += add_unconfirmed(database, batch_id, options.depth, evidence);
  extent.trials = std::max(1.0, bins * templates);
  constexpr std::int64_t weak_rows_per_series = 5;
  thin_out_noise(evidence.series, extent.trials, weak_rows_per_series * std::max(options.depth, options.top));

  for (auto& found : sift(evidence.series, extent)) {
    if (std::ssize(ranking.candidates) == options.top) break;
    const std::size_t rank = ranking.candidates.size() + 1;
    const auto& origin = evidence.origins[found.series];
    ranking.candidates.push_back(
        {std::move(found), batch_id, name, rank, origin.series_id, origin.label, origin.validated});
  }
  return ranking;
}

void merge_rankings(std::vector<BatchCandidate>& candidates) {
  std::ranges::stable_sort(candidates, ranks_before, &BatchCandidate::found);
}

}  // namespace pulsegrid::server::views
