#include "server-stub/validation/validator.hpp"

#include <set>

#include "common/search/result_compare.hpp"

namespace pulsegrid::server {

Opinion load_opinion(Database& database, Id task_id, Id account_id) {
  Opinion opinion{task_id, account_id};
  auto outputs = database.query("SELECT contents FROM outputs WHERE task_id = ? ORDER BY position", task_id);
  for (std::string contents; outputs.next(contents);) {
    opinion.results.push_back(parse_result(contents, "a stored result").rows);
  }
  return opinion;
}

bool opinions_agree(const Opinion& first, const Opinion& second) {
  return std::ranges::equal(first.results, second.results, [](const auto& ours, const auto& theirs) {
    return compare_results(ours, theirs).agrees();
  });
}

Consensus find_consensus(std::span<const Opinion> opinions) {
  Consensus best;
  for (const auto& leader : opinions) {
    Consensus support{.task_id = leader.task_id};
    std::set<Id> accounts;
    for (const auto& other : opinions) {
      if (&other != &leader && !opinions_agree(leader, other)) continue;
      support.agreeing.push_back(other.task_id);
      accounts.insert(other.account_id);
    }
    support.accounts = std::ssize(accounts);
    if (support.accounts > best.accounts) best = std::move(support);
    if (best.agreeing.size() == opinions.size()) break;
  }
  return best;
}

}  // namespace pulsegrid::server
