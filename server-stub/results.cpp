#include "server-stub/results.hpp"

#include <fmt/core.h>

#include <tuple>

#include "common/files.hpp"

namespace pulsegrid::server {
namespace {

void export_file(const std::filesystem::path& path, const std::string& contents) {
  std::error_code absent;
  if (std::filesystem::file_size(path, absent) == contents.size() &&
      read_file(path, contents.size()) == contents) {
    return;
  }
  make_folders(path.parent_path());
  write_file_atomically(path, contents);
}

/// In the order of a result file. The earlier of equals stays first.
void keep_best(std::vector<Candidate>& candidates, std::size_t count) {
  std::ranges::stable_sort(candidates, std::greater(), [](const Candidate& candidate) {
    return std::tuple(candidate.row.score, candidate.row.sigma, candidate.row.frequency_hz);
  });
  candidates.resize(std::min(count, candidates.size()));
}

}  // namespace

Results gather_results(Project& project, std::size_t max_candidates) {
  const auto snapshot = project.database.begin_reading();
  Results found;
  found.work_units_without_result = project.database.value<std::int64_t>(R"(
      SELECT count(*) FROM work_units w WHERE state != 'done'
        AND NOT EXISTS (SELECT 1 FROM tasks WHERE work_unit_id = w.id AND state = 'returned' AND w.state = 'open'))");
  auto rows = project.database.query(R"(
      SELECT w.id, batch_id, series_label, t.name, w.state = 'done', contents
      FROM work_units w JOIN queues q ON q.id = queue_id JOIN tasks t ON work_unit_id = w.id
        JOIN outputs ON task_id = t.id
      WHERE t.id = accepted_task_id OR (w.state = 'open' AND t.state = 'returned') ORDER BY w.id, t.id)");
  StoredResult result;
  std::string contents;
  for (Id unit = 0, previous_unit = 0;
       rows.next(unit, result.batch_id, result.series, result.task, result.validated, contents);
       previous_unit = unit) {
    result.file = project.folder / "results" / fmt::format("batch{}/{}.cand", result.batch_id, result.task);
    export_file(result.file, contents);
    found.results.push_back(result);
    if (unit == previous_unit) continue;
    for (const auto& row : parse_result(contents, result.file).rows) {
      found.candidates.push_back({row, found.results.size() - 1});
    }
    if (found.candidates.size() / 2 > max_candidates) keep_best(found.candidates, max_candidates);
  }
  keep_best(found.candidates, max_candidates);
  return found;
}

}  // namespace pulsegrid::server
