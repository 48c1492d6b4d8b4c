#include "server-stub/submission/enqueue.hpp"

#include <fmt/core.h>

#include <cmath>

#include "server-stub/scheduling/fit.hpp"
#include "server-stub/submission/inputs.hpp"
#include "server-stub/validation/template_index.hpp"

namespace pulsegrid::server {
namespace {

struct StoredSlice {
  Id bank_id = 0;
  std::uint64_t bytes = 0;
  std::size_t templates = 0;
};

std::vector<StoredSlice> store_slices(Project& project, std::span<const Orbit> bank, std::size_t count) {
  std::vector<StoredSlice> slices;
  for (std::size_t index = 0; index < count; ++index) {
    const auto templates = slice_of(bank, index, count);
    const auto file = store_bank(project, templates);
    const auto keys = make_template_keys(templates);
    auto transaction = project.database.begin_writing();
    slices.push_back({register_input(project.database, file), file.bytes, templates.size()});
    project.database.run("INSERT OR IGNORE INTO banks VALUES (?, ?)", slices.back().bank_id, keys);
    transaction.commit();
  }
  return slices;
}

double bundle_operations(const SeriesBundle& bundle, const StoredSlice& slice) {
  double operations = 0;
  for (const auto* series : bundle.series) operations += operations_per_template(*series);
  return operations * static_cast<double>(slice.templates);
}

/// The last slice is never shorter than another.
Needs needs_of(const SeriesBundle& bundle, const StoredSlice& last_slice, const InputFile& zap_list) {
  Needs needs{.operations = bundle_operations(bundle, last_slice),
              .disk_bytes = last_slice.bytes + zap_list.bytes + checkpoints_and_logs_bytes};
  for (const auto* series : bundle.series) {
    const auto& own = series->facts.needs;
    needs.host_memory_bytes = std::max(needs.host_memory_bytes, own.host_memory_bytes);
    needs.device_memory_bytes = std::max(needs.device_memory_bytes, own.device_memory_bytes);
    needs.device_allocation_bytes = std::max(needs.device_allocation_bytes, own.device_allocation_bytes);
    needs.disk_bytes += series->file.bytes;
  }
  return needs;
}

Id find_or_add_queue(Database& database, Id batch_id, const Needs& needs) {
  // Within a class, memory differs by under a fifth, and time and disk by under a factor of two.
  const auto step = [](double amount, double per_octave) {
    return std::floor(per_octave * std::log2(1 + amount));
  };
  const auto size_class = fmt::format("{} {} {} {}", step(needs.operations, 1),
                                      step(static_cast<double>(needs.host_memory_bytes), 4),
                                      step(static_cast<double>(needs.device_memory_bytes), 4),
                                      step(static_cast<double>(needs.disk_bytes), 1));
  database.run(R"(
      INSERT INTO queues VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, 0) ON CONFLICT DO UPDATE
      SET operations = max(operations, ?3), host_memory_bytes = max(host_memory_bytes, ?4),
        device_memory_bytes = max(device_memory_bytes, ?5),
        device_allocation_bytes = max(device_allocation_bytes, ?6), disk_bytes = max(disk_bytes, ?7))",
               batch_id, size_class, needs.operations, needs.host_memory_bytes, needs.device_memory_bytes,
               needs.device_allocation_bytes, needs.disk_bytes);
  return database.value<Id>("SELECT id FROM queues WHERE batch_id = ? AND size_class = ?", batch_id,
                            size_class);
}

/// Returns the number of work units.
std::int64_t add_bundle(Database& database, Id batch_id, SeriesBundle bundle,
                        std::span<const StoredSlice> slices, const InputFile& zap_list) {
  // The same submission may be running beside this one.
  std::erase_if(bundle.series, [&](const CheckedSeries* series) {
    return database.value<bool>(
        "SELECT 1 FROM files f JOIN series ON file_id = f.id AND batch_id = ? WHERE name = ?", batch_id,
        series->file.name);
  });
  if (bundle.series.empty()) return 0;
  const auto first_unit_id = database.value<Id>("SELECT max(id) FROM work_units") + 1;
  const auto first_series_id = database.value<Id>("SELECT max(id) FROM series") + 1;
  for (const auto* series : bundle.series) {
    const auto& facts = series->facts;
    database.run("INSERT INTO series VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", batch_id,
                 register_input(database, series->file), series->label, facts.source, facts.start_mjd,
                 facts.dispersion_measure, facts.sample_time_s, facts.duration_s, facts.padded_duration_s,
                 facts.first_bin, facts.searched_bins, first_unit_id, slices.size());
  }
  const Id queue_id = find_or_add_queue(database, batch_id, needs_of(bundle, slices.back(), zap_list));
  const auto quorum = database.value<int>("SELECT quorum FROM batches WHERE id = ?", batch_id);
  for (const auto& slice : slices) {
    database.run(
        R"(INSERT INTO work_units (batch_id, queue_id, first_series_id, series_count, bank_id, operations,
                      tasks_wanted) VALUES (?, ?, ?, ?, ?, ?, ?))",
        batch_id, queue_id, first_series_id, bundle.series.size(), slice.bank_id,
        bundle_operations(bundle, slice), quorum);
  }
  return std::ssize(slices);
}

}  // namespace

std::int64_t enqueue(Project& project, Id batch_id, const Search& search,
                     std::span<const SeriesBundle> bundles) {
  std::map<std::size_t, std::vector<StoredSlice>> slicings;
  for (const auto& bundle : bundles) {
    if (!slicings.contains(bundle.slices))
      slicings[bundle.slices] = store_slices(project, search.bank, bundle.slices);
  }
  std::int64_t added = 0;
  write_in_turns(project.database, bundles, [&](const SeriesBundle& bundle) {
    added += add_bundle(project.database, batch_id, bundle, slicings[bundle.slices], search.zap_list);
  });
  return added;
}

}  // namespace pulsegrid::server
