#include "server-stub/store/work_files.hpp"

#include <fmt/core.h>

namespace pulsegrid::server {
namespace {

/// The open name keeps the file's type: "series" and "3f...c2.bin4.gz" give "series.bin4.gz".
void add_input(Database& database, Id file_id, std::string_view flag, const std::string& stem,
               WorkFiles& work) {
  auto& [file, open_name] = work.inputs.emplace_back();
  database.query("SELECT name, bytes, md5 FROM files WHERE id = ?", file_id)
      .next(file.name, file.bytes, file.md5);
  open_name = stem + file.name.substr(file.name.find('.'));
  work.command_line += fmt::format(" {} {}", flag, open_name);
}

}  // namespace

WorkFiles load_work_files(Database& database, Id work_unit_id) {
  WorkFiles work;
  auto rows = database.query(R"(
      SELECT s.file_id, slices > 1, bank_id, zap_list_id, settings FROM work_units w
      JOIN batches b ON b.id = w.batch_id
      JOIN series s ON s.id >= first_series_id AND s.id < first_series_id + series_count
      WHERE w.id = ? ORDER BY s.id)",
                             work_unit_id);
  Id series = 0;
  Id bank = 0;
  Id zap_list = 0;
  bool is_slice = false;
  std::string settings;
  while (rows.next(series, is_slice, bank, zap_list, settings)) {
    const auto position = work.outputs.size();
    add_input(database, series, "-i", fmt::format("series{}", position), work);
    work.command_line += " -o " + work.outputs.emplace_back(fmt::format("result{}.cand", position));
  }
  if (work.outputs.empty()) return work;
  add_input(database, bank, "-t", "templates", work);
  if (zap_list != 0) add_input(database, zap_list, "-l", "interference", work);
  work.command_line =
      fmt::format("{}{} -c checkpoint -W{}", settings, work.command_line, is_slice ? " --exact-scores" : "");
  return work;
}

}  // namespace pulsegrid::server
