#pragma once

#include "client/daemon/context.hpp"

namespace pulsegrid::client {

// How much work to ask for, and whom.

/// Beside a GPU, the CPU only finishes the tasks that it already has, unless the volunteer says otherwise.
bool takes_new_tasks(const Context& context, const Processor& processor);

/// What a processor of this type gets through, allowing for its limit: measured if it can be, else estimated.
double flops_for(Context& context, const std::string& gpu_type);

/// What would fill the buffer of this type's processors, but for those on hold.
protocol::WorkDemand demand_for(Context& context, const std::string& gpu_type);

/// More work is pointless while this many of a project's results cannot be handed in.
inline constexpr std::ptrdiff_t max_waiting_uploads = 16;
inline constexpr std::size_t max_held_tasks = 10'000;

std::ptrdiff_t count_in_state(Context& context, const Project& project, TaskState state);

/// The project to ask for work now, if any: the one furthest behind its share.
const Project* project_to_ask(Context& context);

/// Counts a processor's time against a project's share.
void charge(Context& context, std::int64_t project_id, double time_s);

}  // namespace pulsegrid::client
