#pragma once

// Every change of a task's state goes through here.

#include <string>

#include "client/daemon/context.hpp"

namespace pulsegrid::client {

/// Moves a task on, with no wait and no note.
void advance(Context& context, Task& task, TaskState state);

/// Ends a task, to be reported with a protocol::task_state and an exit status.
void fail(Context& context, Task& task, int final_state, int exit_status, const std::string& reason);

/// Moves its deadline to the steady clock, so that setting the system's cannot make it late.
void set_expiry(Context& context, Task& task);

/// Ends a task that the server, or the volunteer, no longer wants.
void withdraw(Context& context, Task& task);

/// Leaves a task as it is until its back-off is over.
void retry_later(Context& context, Task& task, const std::string& reason);

}  // namespace pulsegrid::client
