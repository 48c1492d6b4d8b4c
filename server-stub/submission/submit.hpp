#pragma once

#include <functional>
#include <vector>

#include "common/app_reports.hpp"
#include "common/search_settings.hpp"
#include "server-stub/store/project.hpp"

namespace pulsegrid::server {

struct Submission {
  std::vector<std::string> series;
  std::string bank;
  std::string zap_list;  ///< Empty for none.
  SearchSettings settings;
  int quorum = 2;
};

/// Checks one series of a submission, with its bank, zap list and settings, and says what searching it takes.
using Describer = std::function<WorkNeeds(const Submission&, const std::string& series)>;

struct Receipt {
  Id batch_id = 0;
  std::int64_t added = 0;
  std::int64_t already_open = 0;  ///< These take the new quorum.
  std::int64_t already_done = 0;
  int quorum = 0;
  std::int64_t accounts = 0;
};

/// Queues a work unit for each series that this search does not have yet: all of them, or, if any input is
/// bad, none. A series whose work unit was set aside gets a new one.
Receipt submit(Project& project, const Submission& submission, const Describer& describe, UnixTime now);

}  // namespace pulsegrid::server
