#include <fmt/core.h>

#include "common/wording.hpp"
#include "server-stub/submission/submit.hpp"

namespace pulsegrid::server {
namespace {

/// The accounts with a host that could take the batch's most demanding work.
std::int64_t count_able_accounts(Database& database, Id batch_id) {
  return database.value<std::int64_t>(R"(
      SELECT count(DISTINCT account_id) FROM hosts h,
        (SELECT max(host_memory_bytes) AS memory, max(disk_bytes) AS disk FROM queues WHERE batch_id = ?)
      WHERE memory_bytes >= memory AND disk_free_bytes >= disk
        AND NOT EXISTS (SELECT 1 FROM bans WHERE kind = 'host' AND subject = h.id || '')
        AND NOT EXISTS (SELECT 1 FROM bans WHERE kind = 'account' AND subject = account_id || ''))",
                                      batch_id);
}

}  // namespace

std::string describe_receipt(Database& database, const Receipt& receipt) {
  std::string name;
  std::string state;
  int quorum = 0;
  bool is_unfinished = false;
  database
      .query("SELECT name, state, quorum, series_done < series FROM batches WHERE id = ?", receipt.batch_id)
      .next(name, state, quorum, is_unfinished);
  std::string text = name.empty() ? "Queued nothing.\n"
                                  : fmt::format("Batch {}: queued {} new series as {}, with quorum {}.\n",
                                                name, with_commas(receipt.series_added),
                                                counted(receipt.work_units_added, "work unit"), quorum);
  for (const auto& [batch, count] : receipt.series_known) {
    text += fmt::format("Already in batch {}: {} series.\n", batch, with_commas(count));
  }
  if (receipt.repeats > 0) {
    text += fmt::format("Left out as copies of others: {} series.\n", with_commas(receipt.repeats));
  }
  if (receipt.work_units_reopened > 0) {
    text += fmt::format("Started again: {}.\n", counted(receipt.work_units_reopened, "work unit"));
  }
  if (state == "paused") text += "The batch is paused; `resume` starts it.\n";
  if (const auto able = count_able_accounts(database, receipt.batch_id);
      is_unfinished && quorum > 1 && able < quorum) {
    text += fmt::format(
        "Quorum {0} needs results from {0} different accounts, and this project has {1} with a host fit for "
        "this work.\n"
        "Results will await a second opinion until more join. In a trusted lab, submit again with --quorum "
        "1.\n",
        quorum, able);
  }
  return text;
}

}  // namespace pulsegrid::server
