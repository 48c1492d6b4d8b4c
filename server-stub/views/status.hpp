#pragma once

#include "server-stub/store/project.hpp"
#include "server-stub/views/census.hpp"
#include "server-stub/views/failures.hpp"
#include "server-stub/views/progress.hpp"

namespace pulsegrid::server::views {

struct Ban {
  std::string kind;
  std::string subject;
  std::string reason;
};

/// The project as its admin sees it, private details included.
struct Status {
  std::string name;
  std::string url;
  bool registration_open = true;
  Census totals;
  std::vector<BatchStatus> batches;
  std::map<std::string, std::int64_t> tasks;  ///< By state.
  std::vector<HostStatus> hosts;              ///< The most recently heard from first.
  std::vector<FailureGroup> failures;
  std::vector<FailedWorkUnit> failed_work_units;
  std::vector<Ban> bans;
};

/// Lists at most `limit` hosts, groups of failures and work units.
Status gather_status(Project& project, std::int64_t limit, UnixTime now);

}  // namespace pulsegrid::server::views
