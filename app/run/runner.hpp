#pragma once

#include <functional>

#include "common/app_interface/app_reports.hpp"
#include "common/app_interface/search_flags.hpp"

namespace pulsegrid {

struct RunHooks {
  std::function<void(const Progress&)> report = [](const Progress&) {};
  std::function<bool()> stop_requested = [] { return false; };
};

/// Searches each series that has no result yet, from its checkpoint if there is one. Asked to stop, it saves
/// a checkpoint and throws ExitCode::interrupted.
void run_search(const SearchFlags& flags, const RunHooks& hooks = {});

}  // namespace pulsegrid
