#pragma once

#include "client/store/task.hpp"
#include "common/protocol/scheduler.hpp"

namespace pulsegrid::client {

/// The task that a reply offers, with every name, address and size in it checked, since the server is not
/// trusted. One that we must not run throws an Error with the reason.
Task vetted_task(const protocol::Task& offer, const protocol::SchedulerReply& reply);

}  // namespace pulsegrid::client
