#include "server-stub/views/results.hpp"

#include "common/error.hpp"
#include "common/text.hpp"
#include "server-stub/views/result_files.hpp"

namespace pulsegrid::server::views {
namespace {

void list_files(Project& project, const BatchStatus& batch, Results& results) {
  auto rows = project.database.query(R"(
      SELECT id, label FROM (SELECT series_id FROM results WHERE batch_id = ? ORDER BY best_score DESC LIMIT ?)
        JOIN series ON id = series_id ORDER BY id)",
                                     batch.id, results.options.depth);
  std::string label;
  for (Id id = 0; rows.next(id, label);) {
    results.files.push_back(
        {batch.name, label, result_folder(project.folder, batch.id) / result_file_name(id, label)});
  }
}

}  // namespace

Results gather_results(Project& project, const std::string& batch_name, const RankingOptions& options,
                       UnixTime now) {
  const auto snapshot = project.database.begin_reading();
  Results results{project.folder, options};
  for (const auto& batch : list_batches(project.database, now)) {
    if (!batch_name.empty() && batch.name != batch_name) continue;
    results.batches.push_back({batch, rank_batch(project.database, batch.id, options)});
    list_files(project, batch, results);
  }
  if (!batch_name.empty() && results.batches.empty()) {
    throw Error(ExitCode::bad_input, "there is no batch named {}; `status` lists them",
                printable(batch_name));
  }
  return results;
}

}  // namespace pulsegrid::server::views
