#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client/store/backoff.hpp"
#include "common/search/result_file.hpp"

namespace pulsegrid::client {

struct BestCandidate {
  std::string task;  ///< Empty until there is one.
  ResultRow row;
};

/// A project that the client is attached to. Its key is kept apart, in a file.
struct Project {
  static constexpr double longest_delay_s = 86400;

  std::int64_t id = 0;
  std::string url;
  std::string scheduler_url;
  std::string name;
  std::string host_cpid;
  std::int64_t host_id = 0;
  std::int64_t sequence_number = 0;  ///< That of the next call.
  int share = 100;
  double usage_s = 0;       ///< Processors' recent time on its tasks.
  bool is_leaving = false;  ///< It is forgotten once its tasks are handed in.

  double quiet_until_s = 0;          ///< The server's own delay.
  double quiet_until_unix_s = 0;     ///< The same, for the next start.
  std::optional<double> call_due_s;  ///< When the server wants a call, even with nothing to say.
  Backoff contact;                   ///< Holds back every call, after a failed one.
  Backoff work;                      ///< Holds back requests for work, after an empty reply or a failed task.
  bool is_out_of_work = false;       ///< Its last reply answered a request for work with none.
  std::string message;               ///< What the server last said, or why the last call failed.

  std::int64_t tasks_succeeded = 0;
  std::int64_t tasks_failed = 0;
  double compute_time_s = 0;
  std::vector<std::string> recent_failures;  ///< Newest last.
  BestCandidate best;

  [[nodiscard]] double next_call_s() const { return std::max(contact.until_s, quiet_until_s); }
  [[nodiscard]] double next_work_request_s() const { return std::max(next_call_s(), work.until_s); }
};

}  // namespace pulsegrid::client
