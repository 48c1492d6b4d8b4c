#include "wrapper/hosts/standalone_host.hpp"

#include <spdlog/spdlog.h>

#include "common/error.hpp"

namespace pulsegrid::wrapper {
namespace {

constexpr double report_interval_s = 10;

}  // namespace

SearchFlags StandaloneHost::adapt(SearchFlags flags) {
  if (!flags.checkpoint.empty()) return flags;
  try {
    checkpoint_folder_.emplace(std::filesystem::temp_directory_path() / "pulsegrid-wrapper-");
    flags.checkpoint = checkpoint_folder_->path() / "checkpoint";
  } catch (const std::runtime_error&) {
    spdlog::warn(
        "cannot write in the temporary folder, so there are no checkpoints: give -c FILE or set TMPDIR");
  }
  return flags;
}

void StandaloneHost::report(const SearchStatus& status) {
  if (since_report_.elapsed_s() < report_interval_s) return;
  since_report_ = {};
  spdlog::info("{:.1f}% done", 100 * status.fraction_done);
}

int StandaloneHost::conclude(Outcome outcome) {
  if (outcome == Outcome::finished) return static_cast<int>(ExitCode::success);
  throw Error(ExitCode::interrupted, "interrupted{}",
              checkpoint_folder_ ? "; with -c FILE a later run could have resumed this one" : "");
}

}  // namespace pulsegrid::wrapper
