#pragma once

#include "client/daemon/context.hpp"
#include "common/process.hpp"

namespace pulsegrid::client {

/// Moves a running task on by BOINC's rules, from how its wrapper exited and what it left in the slot.
/// `was_interrupted` means that we ended the run, so the task is not to blame.
/// Returns why the processor may be to blame, if it may.
std::optional<std::string> settle_run(Context& context, Task& task, const ExitStatus& ending,
                                      bool was_interrupted);

}  // namespace pulsegrid::client
