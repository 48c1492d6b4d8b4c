#pragma once

#include "common/sifting/sifting.hpp"
#include "server-stub/store/database.hpp"

namespace pulsegrid::server::views {

struct BatchCandidate {
  Candidate found;
  Id batch_id = 0;
  std::string batch;
  std::size_t rank = 0;  ///< Within its batch, from 1.
  Id series_id = 0;
  std::string series;
  bool validated = true;
};

struct RankingOptions {
  std::int64_t top = 20;
  std::int64_t depth = 2000;  ///< The most series to read.
  bool unconfirmed = false;   ///< Whether to read the results that await a second opinion too.
};

struct Ranking {
  std::vector<BatchCandidate> candidates;
  bool is_complete = true;  ///< Whether every finished series was read.
};

/// Sifts a batch's results. If it has more than `depth` of them, it takes the strongest, and from one
/// observation only a tenth, so that one bright source cannot hide all others.
Ranking rank_batch(Database& database, Id batch_id, const RankingOptions& options);

/// Puts the candidates of several batches in one order, which keeps the order within each.
void merge_rankings(std::vector<BatchCandidate>& candidates);

}  // namespace pulsegrid::server::views
