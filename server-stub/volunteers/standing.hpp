#pragma once

// A device's record, which decides how much work it gets and how far its results are trusted.

#include "server-stub/volunteers/hosts.hpp"

namespace pulsegrid::server {

/// A device is proven once other accounts have confirmed this many of its results in a row.
inline constexpr int proven_streak = 20;

struct Standing {
  int quota = 0;
  int unproven_tasks = 0;  ///< Those that are running, or were sent within a day and await a second opinion.
  int strikes = 0;
  bool is_proven = false;
  double measured_flops = 0;  ///< 0 before its first valid result.

  [[nodiscard]] bool has_room() const { return unproven_tasks + strikes < quota; }
};

Standing load_standing(Database& database, Id host_id, const Device& device, UnixTime now);

/// Grants a task's credit, and raises the quota of the device that ran it.
void reward(Database& database, Id task_id, bool is_confirmed);

enum class Waste {
  given_back,  ///< Nothing is known against the device.
  broken,
};

/// Counts a wasted task against its device's quota for the rest of a day.
void penalise(Database& database, Id task_id, Waste waste, UnixTime now);

}  // namespace pulsegrid::server
