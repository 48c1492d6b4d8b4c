#pragma once

// What an admin can do to a batch. Each call makes its own transactions.

#include <optional>

#include "server-stub/store/database.hpp"

namespace pulsegrid::server {

/// What is absent stays as it is.
struct Policy {
  std::optional<int> priority;
  std::optional<int> quorum;
  std::optional<double> spot_check;
  std::optional<double> deadline_days;
};

/// A name that no batch has is bad input.
Id find_batch(Database& database, const std::string& name);

/// Runs in the caller's transaction, and leaves work units as they are.
void store_policy(Database& database, Id batch_id, const Policy& policy);

/// A new quorum applies to the work units that are still open.
void set_policy(Database& database, Id batch_id, const Policy& policy, UnixTime now);

/// A paused batch sends no tasks, and takes the results of those that are out.
void set_paused(Database& database, Id batch_id, bool is_paused);

/// These return how many work units they closed, or opened again.
std::int64_t cancel_batch(Database& database, Id batch_id, UnixTime now);
std::int64_t retry_batch(Database& database, Id batch_id, UnixTime now);

}  // namespace pulsegrid::server
