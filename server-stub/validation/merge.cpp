#include "server-stub/validation/merge.hpp"

#include <fmt/core.h>

#include <set>
#include <tuple>

namespace pulsegrid::server {
namespace {

void store_result(Database& database, Id series_id, std::span<const ResultRow> rows,
                  const std::string& contents, UnixTime now) {
  database.run("INSERT INTO results SELECT id, batch_id, ?, ?, ? FROM series WHERE id = ?",
               rows.empty() ? 0.0 : rows[0].score, now, contents, series_id);
}

void assimilate_slice(Database& database, Id series_id, std::span<const ResultRow> rows, std::int64_t slice,
                      std::int64_t slices, UnixTime now) {
  std::int64_t done = 0;
  std::vector<MergedRow> merged;
  database.query("SELECT slices_done, merged_rows FROM partial_results WHERE series_id = ?", series_id)
      .next(done, merged);
  merge_slice(merged, rows, slice);
  if (++done < slices) {
    return database.run("INSERT OR REPLACE INTO partial_results VALUES (?, ?, ?)", series_id, done, merged);
  }
  ResultFile result{
      {fmt::format("Pulsegrid {}, merged from {} slices of the bank", PULSEGRID_VERSION, slices)}};
  for (const auto& best : merged) result.rows.push_back(best.row);
  store_result(database, series_id, result.rows, format_result(result), now);
  database.run("DELETE FROM partial_results WHERE series_id = ?", series_id);
}

}  // namespace

void merge_slice(std::vector<MergedRow>& merged, std::span<const ResultRow> rows, std::int64_t slice) {
  auto all = std::exchange(merged, {});
  for (const auto& row : rows) all.push_back({row, slice});
  std::ranges::sort(all, std::greater(), [](const MergedRow& entry) {
    const auto& row = entry.row;
    return std::tuple(row.score, row.sigma, row.frequency_hz, -row.harmonics, -entry.slice);
  });
  std::set<double> seen;
  for (const auto& entry : all) {
    if (merged.size() < max_result_rows && seen.insert(entry.row.frequency_hz).second)
      merged.push_back(entry);
  }
}

void assimilate(Database& database, Id work_unit_id, Id task_id, UnixTime now) {
  auto outputs = database.query(R"(
      SELECT s.id, w.id - first_work_unit_id, slices, contents FROM work_units w
      JOIN outputs ON task_id = ? JOIN series s ON s.id = first_series_id + position WHERE w.id = ?)",
                                task_id, work_unit_id);
  Id series_id = 0;
  std::int64_t slice = 0;
  std::int64_t slices = 0;
  for (std::string contents; outputs.next(series_id, slice, slices, contents);) {
    const auto rows = parse_result(contents, "a stored result").rows;
    if (slices == 1) {
      store_result(database, series_id, rows, contents, now);
    } else {
      assimilate_slice(database, series_id, rows, slice, slices, now);
    }
  }
}

}  // namespace pulsegrid::server
