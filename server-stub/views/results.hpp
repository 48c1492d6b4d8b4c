#pragma once

#include "server-stub/store/project.hpp"
#include "server-stub/views/progress.hpp"
#include "server-stub/views/ranking.hpp"

namespace pulsegrid::server::views {

struct ResultFileEntry {
  std::string batch;
  std::string series;
  std::string file;
};

struct BatchResults {
  BatchStatus status;
  Ranking ranking;
};

struct Results {
  std::filesystem::path project_folder;
  RankingOptions options;
  std::vector<BatchResults> batches;
  std::vector<ResultFileEntry> files;  ///< Of each batch, those of at most `options.depth` series.
};

/// Of the batch with this name, or of all if it is empty.
Results gather_results(Project& project, const std::string& batch_name, const RankingOptions& options,
                       UnixTime now);

}  // namespace pulsegrid::server::views
