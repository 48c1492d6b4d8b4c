#include "server-stub/boinc/boinc_project.hpp"

#include "common/error.hpp"
#include "common/process.hpp"
#include "common/text.hpp"

namespace pulsegrid::server {
namespace {

namespace fs = std::filesystem;

CapturedRun run_tool(const fs::path& folder, const char* tool, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), folder / "bin" / tool);
  return run_and_capture({.arguments = std::move(arguments), .folder = folder}, std::chrono::minutes(10));
}

void require_success(const CapturedRun& run, const char* tool) {
  if (run.status.succeeded()) return;
  throw Error(ExitCode::failure, "BOINC's {} ended with {}: {}", tool, run.status.describe(),
              trim(run.errors));
}

}  // namespace

BoincProject::BoincProject(const fs::path& folder) : folder_(fs::absolute(folder)) {
  for (const char* needed :
       {"config.xml", "bin/create_work", "templates/pulsegrid_in", "templates/pulsegrid_out"}) {
    if (fs::exists(folder_ / needed)) continue;
    throw Error(ExitCode::bad_input, "{}: not a BOINC project that is set up for Pulsegrid: it has no {}",
                folder.string(), needed);
  }
}

void BoincProject::stage(const std::string& name, std::string_view contents) const {
  const auto run = run_tool(folder_, "dir_hier_path", {name});
  require_success(run, "dir_hier_path");
  const auto path = folder_ / trim(run.output);
  if (fs::exists(path)) return;  // A name comes from the contents.
  write_file_atomically(path, contents);
  // The web server runs as another user, and serves the file to anyone.
  fs::permissions(path, fs::perms::group_read | fs::perms::others_read, fs::perm_options::add);
}

bool BoincProject::create_work(const std::vector<std::string>& arguments) const {
  const auto run = run_tool(folder_, "create_work", arguments);
  if (!run.status.succeeded() && run.errors.find("Duplicate entry") != std::string::npos) return false;
  require_success(run, "create_work");
  return true;
}

}  // namespace pulsegrid::server
