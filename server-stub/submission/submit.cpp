#include "server-stub/submission/submit.hpp"

#include <fmt/format.h>

#include "common/result_file.hpp"
#include "common/search_flags.hpp"
#include "server-stub/volunteers/accounts.hpp"
#include "server-stub/store/input_store.hpp"
#include "server-stub/validation/lifecycle.hpp"

namespace pulsegrid::server {
namespace {

struct Series {
  std::string source;
  WorkNeeds needs;
  InputFile file;
};

std::string label_of(const std::filesystem::path& source) { return source.filename().string(); }

/// The app tells the formats apart by name, so the copy's name must say just what the original's does.
std::string series_type(const std::string& source) {
  std::string type;
  for (const char* format : {".bin4", ".binary"}) {
    if (label_of(source).find(format) != std::string::npos) type += format;
  }
  return type.empty() ? ".samples" : type;
}

/// Rounded up, so that series which compress differently still share a queue.
std::uint64_t disk_need(std::uint64_t input_bytes) {
  constexpr std::uint64_t step = 16 << 20;
  constexpr std::uint64_t checkpoints_and_logs = 16 << 20;
  return (input_bytes + max_result_bytes + checkpoints_and_logs + step - 1) / step * step;
}

Id find_or_add_batch(Database& database, const Submission& submission, const InputFile& bank,
                     const InputFile& zap_list, UnixTime now) {
  const Id bank_id = register_input(database, bank);
  const Id zap_list_id = zap_list.name.empty() ? 0 : register_input(database, zap_list);
  const auto settings = fmt::format("{}", fmt::join(to_arguments(submission.settings), " "));
  const Id existing = database.value<Id>(
      "SELECT id FROM batches WHERE bank_id = ? AND zap_list_id IS nullif(?, 0) AND settings = ?", bank_id,
      zap_list_id, settings);
  if (existing != 0) return existing;
  return database.insert(R"(INSERT INTO batches (bank_id, zap_list_id, settings, bank_label, created)
                            VALUES (?, nullif(?, 0), ?, ?, ?))",
                         bank_id, zap_list_id, settings, label_of(submission.bank), now);
}

Id find_or_add_queue(Database& database, Id batch_id, const WorkNeeds& needs, std::uint64_t disk_bytes) {
  // The update changes nothing; it is there so that an existing row is returned too.
  return database.value<Id>(R"(INSERT INTO queues VALUES (NULL, ?, ?, ?, ?, ?, ?)
                               ON CONFLICT DO UPDATE SET disk_bytes = disk_bytes RETURNING id)",
                            batch_id, needs.operations, needs.host_memory_bytes, needs.device_memory_bytes,
                            needs.device_allocation_bytes, disk_bytes);
}

void queue_series(Database& database, const Series& series, std::uint64_t shared_bytes, Receipt& receipt,
                  UnixTime now) {
  const Id series_id = register_input(database, series.file);
  Id id = 0;
  bool is_done = false;
  database
      .query(R"(SELECT w.id, state = 'done' FROM work_units w JOIN queues q ON q.id = queue_id
                WHERE series_id = ? AND batch_id = ? AND state != 'failed')",
             series_id, receipt.batch_id)
      .next(id, is_done);
  if (is_done) {
    ++receipt.already_done;
  } else if (id != 0) {
    database.run("UPDATE work_units SET quorum = ? WHERE id = ?", receipt.quorum, id);
    review_work_unit(database, id, now);
    ++receipt.already_open;
  } else {
    const Id queue_id = find_or_add_queue(database, receipt.batch_id, series.needs,
                                          disk_need(shared_bytes + series.file.bytes));
    database.run(R"(INSERT INTO work_units (queue_id, series_id, series_label, quorum, tasks_wanted)
                    VALUES (?1, ?2, ?3, ?4, ?4))",
                 queue_id, series_id, label_of(series.source), receipt.quorum);
    ++receipt.added;
  }
}

}  // namespace

Receipt submit(Project& project, const Submission& submission, const Describer& describe, UnixTime now) {
  std::vector<Series> all_series;
  all_series.reserve(submission.series.size());
  for (const auto& source : submission.series) all_series.push_back({source, describe(submission, source)});

  // The slow copying comes before the lock, which a running server waits for.
  const auto bank = store_input(project, submission.bank, ".bank");
  const auto zap_list =
      submission.zap_list.empty() ? InputFile{} : store_input(project, submission.zap_list, ".zap");
  for (auto& series : all_series)
    series.file = store_input(project, series.source, series_type(series.source));

  auto& database = project.database;
  auto transaction = database.begin_writing();
  Receipt receipt{.batch_id = find_or_add_batch(database, submission, bank, zap_list, now),
                  .quorum = submission.quorum,
                  .accounts = count_accounts(database)};
  for (const auto& series : all_series)
    queue_series(database, series, bank.bytes + zap_list.bytes, receipt, now);
  transaction.commit();
  return receipt;
}

}  // namespace pulsegrid::server
