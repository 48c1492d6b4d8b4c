#include "wrapper/hosts/standalone_host.hpp"

#include <spdlog/spdlog.h>

#include <cstdlib>

#include "common/error.hpp"

namespace pulsegrid::wrapper {
namespace {

constexpr std::chrono::seconds report_interval(10);

/// Empty if there is nowhere to put one.
std::filesystem::path make_temporary_folder() {
  std::error_code missing;
  const auto parent = std::filesystem::temp_directory_path(missing);
  auto pattern = (parent / "pulsegrid-wrapper-XXXXXX").string();
  if (!missing && ::mkdtemp(pattern.data()) != nullptr) return pattern;
  spdlog::warn(
      "cannot write in the temporary folder, so there are no checkpoints: give -c FILE or set TMPDIR");
  return {};
}

}  // namespace

StandaloneHost::~StandaloneHost() {
  std::error_code ignored;
  if (!checkpoint_folder_.empty()) std::filesystem::remove_all(checkpoint_folder_, ignored);
}

SearchFlags StandaloneHost::adapt(SearchFlags flags) {
  if (flags.checkpoint.empty()) checkpoint_folder_ = make_temporary_folder();
  if (!checkpoint_folder_.empty()) flags.checkpoint = checkpoint_folder_ / "checkpoint";
  return flags;
}

void StandaloneHost::report(const SearchStatus& status) {
  const auto now = std::chrono::steady_clock::now();
  if (now - last_report_ < report_interval) return;
  last_report_ = now;
  spdlog::info("{:.1f}% done", 100 * status.fraction_done);
}

int StandaloneHost::conclude(Outcome outcome) {
  if (outcome == Outcome::finished) return static_cast<int>(ExitCode::success);
  throw Error(ExitCode::interrupted, "interrupted{}",
              checkpoint_folder_.empty() ? "" : "; with -c FILE a later run could have resumed this one");
}

}  // namespace pulsegrid::wrapper
