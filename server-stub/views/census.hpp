#pragma once

// Who takes part, and with what. Their text is as they sent it, and is not fit for the public.

#include <string>
#include <vector>

#include "server-stub/store/database.hpp"

namespace pulsegrid::server::views {

/// A host is active for this long after it has called.
inline constexpr UnixTime active_for_s = day_s;

struct Census {
  std::int64_t accounts = 0;
  std::int64_t hosts = 0;
  std::int64_t active_hosts = 0;
  double credit = 0;
};

Census take_census(Database& database, UnixTime now);

struct DeviceStatus {
  std::string type;        ///< CPU, or a type of GPU
  std::int64_t count = 0;  ///< Cores or cards.
  std::string name;
  std::string opencl_version;
  std::string driver_version;
  std::uint64_t memory_bytes = 0;
  std::uint64_t max_allocation_bytes = 0;
  std::int64_t earned_quota = 0;  ///< On top of the one that it started with.
};

struct HostStatus {
  Id id = 0;
  std::string name;
  Id account_id = 0;
  std::string user;
  std::string system;
  std::uint64_t memory_bytes = 0;
  UnixTime last_contact_unix_s = 0;
  std::int64_t running_tasks = 0;
  std::int64_t valid_tasks = 0;
  double credit = 0;
  std::string last_refusal;
  std::vector<DeviceStatus> devices;  ///< The CPU is last.
};

enum class HostOrder { latest_call, most_credit };

std::vector<HostStatus> list_hosts(Database& database, HostOrder order, std::int64_t limit);

/// The cards of one model in active hosts.
struct GpuModel {
  std::string type;
  std::string name;
  std::int64_t cards = 0;
};

/// "NVIDIA", "AMD" or "Intel" for BOINC's word for their GPUs, and otherwise "other".
std::string vendor_of(std::string_view type);

/// The commonest first.
std::vector<GpuModel> list_gpu_models(Database& database, UnixTime now);

struct Leader {
  Id account_id = 0;
  std::int64_t hosts = 0;
  double credit = 0;
};

/// Of the accounts that have credit and no ban.
std::vector<Leader> list_leaders(Database& database, std::int64_t limit);

/// The name that it chose, or "Volunteer 12" if that would give something away or it is banned.
std::string public_account_name(Database& database, Id account_id);

}  // namespace pulsegrid::server::views
