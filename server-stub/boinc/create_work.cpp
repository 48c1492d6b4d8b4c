#include "server-stub/boinc/create_work.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/app_interface/search_flags.hpp"
#include "common/error.hpp"
#include "common/files.hpp"
#include "common/hash.hpp"
#include "common/protocol/names.hpp"
#include "common/text.hpp"
#include "server-stub/submission/workspace.hpp"

namespace pulsegrid::server {
namespace {

/// Hosts' speeds are unknown here. This is hours on any, which a short task may need for compiling kernels.
constexpr double min_operations_bound = 1e15;

/// The series' name, for the admin, and a hash of the whole search, so that BOINC refuses a repeat.
std::string boinc_work_name(const std::string& label, const std::string& identity) {
  auto stem = std::filesystem::path(label).stem().string().substr(0, 60);
  // BOINC's daemons put names in shell commands.
  std::ranges::replace_if(
      stem, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  // Its scheduler takes a task with "upload" or "download" in its name for a file transfer.
  for (auto at = stem.find("load"); at != std::string::npos; at = stem.find("load")) stem[at] = 'L';
  return fmt::format("{}_{:.12}", stem, sha256_hex(identity));
}

std::vector<std::string> job_flags(const BoincBatch& batch, const WorkNeeds& needs,
                                   std::uint64_t input_bytes) {
  std::vector<std::string> flags;
  const auto add = [&](const char* flag, const auto& value) {
    flags.insert(flags.end(), {flag, fmt::format("{}", value)});
  };
  add("--appname", protocol::app_name);
  add("--command_line", fmt::format("{} -i series -t templates{} -o result.cand -c checkpoint -W",
                                    fmt::join(to_arguments(batch.inputs.settings), " "),
                                    batch.inputs.zap_list.empty() ? "" : " -l interference"));
  add("--batch", batch.number);
  add("--min_quorum", batch.quorum);
  add("--target_nresults", batch.quorum);
  add("--max_success_results", batch.quorum + 3);
  add("--max_total_results", batch.quorum + 16);
  add("--delay_bound", batch.deadline_days * 86400);
  add("--rsc_fpops_est", needs.operations);
  add("--rsc_fpops_bound", std::max(needs.operations * max_operations_factor, min_operations_bound));
  add("--rsc_memory_bound", needs.host_memory_bytes);
  add("--rsc_disk_bound", input_bytes + checkpoints_and_logs_bytes);
  return flags;
}

}  // namespace

void create_work(const BoincProject& boinc, const BoincBatch& batch) {
  // The checked inputs pass through a project of our own kind.
  const Workspace workspace(boinc.folder());
  create_project(workspace.path(), parse_project_url("http://localhost/"), "Inputs");
  const Project store(workspace.path());
  const auto search = take_in(store, batch.inputs);
  if (search.bank.size() > max_slice_templates) {
    throw Error(ExitCode::bad_input, "{}: a work unit takes at most {} templates, not {}; split the bank",
                batch.inputs.bank, max_slice_templates, search.bank.size());
  }
  const auto stage = [&](const std::string& name, const InputFile& file) {
    boinc.stage(name, read_file(store.input_path(file.name), file.bytes));
  };
  const auto bank = store_bank(store, search.bank);
  // The template has a fixed number of inputs.
  const auto zap_list =
      search.zap_list.name.empty() ? store_contents(store, "# none\n", ".zap") : search.zap_list;
  stage(bank.name, bank);
  stage(zap_list.name, zap_list);

  for (const auto& [label, file, facts] : search.series) {
    const auto name = boinc_work_name(label, fmt::format("{} {} {} {}", file.name, bank.name, zap_list.name,
                                                         fmt::join(to_arguments(search.settings), " ")));
    // A copy for each work unit, since BOINC deletes it when that one is done.
    const auto series = name + file.name.substr(file.name.find('.'));
    stage(series, file);
    auto arguments = job_flags(batch, facts.needs, file.bytes + bank.bytes + zap_list.bytes);
    arguments.insert(arguments.end(), {"--wu_name", name, series, bank.name, zap_list.name});
    fmt::print("{}: {} {}\n", printable(label), boinc.create_work(arguments) ? "created" : "is already",
               name);
  }
}

}  // namespace pulsegrid::server
