#include "server-stub/submission/submit.hpp"

#include <fmt/format.h>

#include <set>

#include "common/app_interface/search_flags.hpp"
#include "common/error.hpp"
#include "common/hash.hpp"
#include "common/protocol/names.hpp"
#include "server-stub/submission/enqueue.hpp"
#include "server-stub/validation/review.hpp"

namespace pulsegrid::server {
namespace {

constexpr int default_quorum = 2;

struct KnownSeries {
  Id batch_id = 0;
  std::string batch_name;
  Id first_work_unit_id = 0;
  int slices = 0;
};

std::string flags_of(const Search& search) {
  return fmt::format("{}", fmt::join(to_arguments(search.settings), " "));
}

std::string search_key(const Search& search) {
  return sha256_hex(fmt::format("{} {} {}", digest_of(search.bank), search.zap_list.name, flags_of(search)));
}

/// Where the same search has this series already. A cancelled batch counts only if it is `batch_id`.
KnownSeries find_series(Database& database, const std::string& key, const InputFile& file, Id batch_id) {
  KnownSeries known;
  database
      .query(R"(SELECT b.id, b.name, first_work_unit_id, slices FROM files f
                CROSS JOIN series ON file_id = f.id CROSS JOIN batches b ON b.id = batch_id
                WHERE f.name = ?1 AND search_key = ?2 AND (state != 'cancelled' OR b.id = ?3)
                ORDER BY state = 'cancelled')",
             file.name, key, batch_id)
      .next(known.batch_id, known.batch_name, known.first_work_unit_id, known.slices);
  return known;
}

/// The batch that the submission belongs to; 0 if it needs a new one.
Id choose_batch(Database& database, const Search& search, const std::string& key,
                const SubmitOptions& options) {
  if (!options.batch_name.empty()) {
    if (!protocol::is_safe_file_name(options.batch_name)) {
      throw Error(ExitCode::usage,
                  "a batch's name must be of letters, digits and _ + = , . -, and not begin with . or -");
    }
    if (database.value<bool>("SELECT search_key != ? FROM batches WHERE name = ?", key, options.batch_name)) {
      throw Error(ExitCode::bad_input,
                  "the batch {} has another bank, zap list or settings; choose another --name",
                  options.batch_name);
    }
    return database.value<Id>("SELECT id FROM batches WHERE name = ?", options.batch_name);
  }
  const auto holder_of = [&](const CheckedSeries& series) {
    return find_series(database, key, series.file, 0).batch_id;
  };
  const Id holder = holder_of(search.series.at(0));
  if (holder != 0 &&
      std::ranges::all_of(search.series, [&](const auto& one) { return holder_of(one) == holder; })) {
    return holder;
  }
  // New series must not change how the earlier ones are checked, nor be checked less than was asked.
  const auto& policy = options.policy;
  return database.value<Id>(R"(SELECT max(id) FROM batches WHERE search_key = ? AND state != 'cancelled'
                                 AND quorum = ? AND spot_check = ? AND priority = ?)",
                            key, policy.quorum.value_or(default_quorum), policy.spot_check.value_or(1),
                            policy.priority.value_or(0));
}

std::string unused_name(Database& database, const std::string& bank_label) {
  std::string stem = std::filesystem::path(bank_label).stem().string().substr(0, 60);
  if (!protocol::is_safe_file_name(stem)) stem = "batch";
  std::string name = stem;
  for (int number = 2; database.value<bool>("SELECT 1 FROM batches WHERE name = ?", name); ++number) {
    name = fmt::format("{}-{}", stem, number);
  }
  return name;
}

Id add_batch(Database& database, const Search& search, const std::string& key, const SubmitOptions& options,
             UnixTime now) {
  auto transaction = database.begin_writing();
  // The same submission may be running beside this one.
  if (const Id id = choose_batch(database, search, key, options)) return id;
  const Id id = database.insert(
      R"(INSERT INTO batches (name, search_key, bank_label, templates, zap_list_id, settings, padding, window_bins,
           quorum, created) VALUES (?, ?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?))",
      options.batch_name.empty() ? unused_name(database, search.bank_label) : options.batch_name, key,
      search.bank_label, search.bank.size(),
      search.zap_list.name.empty() ? 0 : register_input(database, search.zap_list), flags_of(search),
      search.settings.padding, search.settings.window_bins, default_quorum, now);
  store_policy(database, id, options.policy);
  transaction.commit();
  return id;
}

struct NewWork {
  std::vector<const CheckedSeries*> series;
  std::vector<Id> closed_units;  ///< Of the known series: set aside, or cancelled.
};

/// Counts the rest in the receipt.
NewWork sort_out(Database& database, const Search& search, const std::string& key, Receipt& receipt) {
  const auto snapshot = database.begin_reading();
  NewWork work;
  std::set<std::string_view> seen;
  for (const auto& series : search.series) {
    if (!seen.insert(series.file.name).second) continue;
    const auto known = find_series(database, key, series.file, receipt.batch_id);
    if (known.batch_id == 0) {
      work.series.push_back(&series);
      continue;
    }
    ++receipt.series_known[known.batch_name];
    std::ranges::copy(
        database.column<Id>("SELECT id FROM work_units WHERE id >= ?1 AND id < ?1 + ?2 AND state IN "
                            "('failed', 'cancelled')",
                            known.first_work_unit_id, known.slices),
        std::back_inserter(work.closed_units));
  }
  receipt.repeats = std::ssize(search.series) - std::ssize(seen);
  return work;
}

}  // namespace

Receipt submit(Project& project, const Search& search, const SubmitOptions& options, UnixTime now) {
  auto& database = project.database;
  const auto key = search_key(search);
  Receipt receipt{.batch_id = choose_batch(database, search, key, options)};

  const auto [fresh, closed_units] = sort_out(database, search, key, receipt);
  const auto bundles = plan_bundles(fresh, search.bank.size(), options.task_size);

  if (receipt.batch_id == 0 && !fresh.empty())
    receipt.batch_id = add_batch(database, search, key, options, now);
  database.commit("UPDATE batches SET state = 'active' WHERE id = ? AND state = 'cancelled'",
                  receipt.batch_id);
  set_policy(database, receipt.batch_id, options.policy, now);
  write_in_turns(database, closed_units,
                 [&](Id id) { receipt.work_units_reopened += reopen_work_unit(database, id, now) ? 1 : 0; });
  receipt.series_added = std::ssize(fresh);
  receipt.work_units_added = enqueue(project, receipt.batch_id, search, bundles);
  return receipt;
}

}  // namespace pulsegrid::server
