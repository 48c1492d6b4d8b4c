#include "server-stub/validation/validator.hpp"

#include <set>

#include "common/result_compare.hpp"

namespace pulsegrid::server {

Consensus find_consensus(std::span<const Opinion> opinions) {
  Consensus best;
  for (const auto& leader : opinions) {
    Consensus support{.task_id = leader.task_id};
    std::set<Id> accounts;
    for (const auto& other : opinions) {
      if (&other != &leader && !compare_results(leader.rows, other.rows).agrees()) continue;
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
